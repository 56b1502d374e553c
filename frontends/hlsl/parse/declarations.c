// Reads declarations at any level, and hands each kind to its own reader.
#include "frontends/hlsl/check/check.h"

#include <string.h>
#include <strings.h>

static void parse_nested_declarations(Parser *p) {
    if (expect(p, TOKEN_LEFT_BRACE) && enter_nesting(p)) {
        parse_declarations_until(p, TOKEN_RIGHT_BRACE);
        expect(p, TOKEN_RIGHT_BRACE);
        leave_nesting(p);
    }
}

static Scope *open_namespace(Parser *p, const Token *name) {
    Scope *outer = p->at.scope;
    const Symbol *earlier = name ? find_declared(outer, name->name) : NULL;
    if (!earlier && name && outer == p->global_scope &&
        (strcmp(name->name->text, "vk") == 0 || strcmp(name->name->text, "dx") == 0))
        earlier = find_member(p, p->builtin_scope, name->name);
    if (earlier && earlier->kind == SYMBOL_NAMESPACE)
        return earlier->scope;
    Scope *scope = new_scope(p, SCOPE_NAMESPACE, outer);
    if (name) {
        scope->name = name->name;
        declare(p, outer, (Symbol){SYMBOL_NAMESPACE, .name = name->name, .at = name, .scope = scope});
    } else {
        vec_push(p->arena, &outer->imports, scope);
    }
    return scope;
}

static void parse_namespace(Parser *p) {
    const Token *keyword = advance(p);
    const Token *name = next_is(p, TOKEN_LEFT_BRACE) ? NULL : expect_identifier(p);
    Scope *outer = p->at.scope;
    if (name && accept(p, TOKEN_ASSIGN)) {
        Symbol alias = *parse_name(p);
        alias.name = name->name;
        alias.at = name;
        declare(p, outer, alias);
        expect(p, TOKEN_SEMICOLON);
        return;
    }
    if (outer->kind != SCOPE_NAMESPACE)
        error_at(p, keyword, "a namespace can be defined only in another");
    p->at.scope = open_namespace(p, name);
    parse_nested_declarations(p);
    p->at.scope = outer;
}

static void import_symbols(Parser *p, const Token *at, const Symbol *symbol) {
    for (; symbol && symbol->kind != SYMBOL_UNKNOWN; symbol = is_callable(symbol) ? symbol->next : NULL) {
        Symbol copy = *symbol;
        copy.at = at;
        const Symbol *earlier = find_declared(p->at.scope, copy.name);
        if (!earlier || earlier->variable != copy.variable)
            declare(p, p->at.scope, copy);
    }
}

Symbol parse_alias(Parser *p, const Name *name, const Token *at) {
    Symbol alias = {SYMBOL_TYPE, .name = name, .at = at};
    const Attribute *attributes = parse_attributes(p, NULL);
    expect(p, TOKEN_ASSIGN);
    alias.type = parse_qualified_type(p, &alias.qualifiers);
    keep_typedef_attributes(p, &alias, attributes);
    return alias;
}

static void parse_using(Parser *p) {
    const Token *keyword = advance(p);
    if (accept(p, TOKEN_NAMESPACE)) {
        const Symbol *symbol = parse_name(p);
        if (symbol->kind == SYMBOL_NAMESPACE)
            vec_push(p->arena, &p->at.scope->imports, symbol->scope);
        else if (symbol->kind != SYMBOL_UNKNOWN)
            error_at(p, keyword, "'%s' is not a namespace", symbol->name->text);
    } else if (next_is(p, TOKEN_IDENTIFIER) &&
               (peek(p, 1)->kind == TOKEN_ASSIGN || peek(p, 1)->kind == TOKEN_LEFT_BRACKET)) {
        const Token *name = advance(p);
        declare(p, p->at.scope, parse_alias(p, name->name, name));
    } else {
        accept(p, TOKEN_TYPENAME);
        import_symbols(p, keyword, parse_name(p));
    }
    expect(p, TOKEN_SEMICOLON);
}

static void parse_static_assert(Parser *p) {
    const Token *keyword = advance(p);
    expect(p, TOKEN_LEFT_PAREN);
    int64_t holds;
    bool is_known =
        integer_value(p, to_condition(p, parse_conditional(p)), "a static assertion's condition", &holds);
    Expr *message = accept(p, TOKEN_COMMA) ? parse_assignment(p) : NULL;
    expect(p, TOKEN_RIGHT_PAREN);
    expect(p, TOKEN_SEMICOLON);
    if (is_known && !holds && message && message->kind == EXPR_STRING)
        error_at(p, keyword, "static assertion failed: %s", message->string);
    else if (is_known && !holds)
        error_at(p, keyword, "static assertion failed");
}

static void parse_buffer_block(Parser *p, const Attribute *attributes) {
    const Token *keyword = advance(p);
    const Token *name = expect_identifier(p);
    if (!name)
        return;
    if (p->at.scope->kind != SCOPE_NAMESPACE)
        error_at(p, keyword, "a %s must be declared at global scope", keyword->name->text);
    Variable annotated = {0};
    parse_annotations(p, &annotated);
    BufferBlock *block = arena_new(p->arena, BufferBlock);
    *block = (BufferBlock){name->name, name, keyword->kind == TOKEN_TBUFFER, attributes, annotated.registers};
    vec_push(p->arena, &p->unit->blocks, block);
    vec_push(p->arena, &p->unit->block_positions, p->unit->globals.count);
    const BufferBlock *outer = p->at.block;
    p->at.block = block;
    parse_nested_declarations(p);
    p->at.block = outer;
}

static bool next_is_technique(const Parser *p) {
    const char *text = next_is(p, TOKEN_IDENTIFIER) ? p->at.token->name->text : "";
    return (text[0] == 't' || text[0] == 'T') &&
           (!strcasecmp(text, "technique") || !strcasecmp(text, "technique10") ||
            !strcasecmp(text, "technique11"));
}

static void skip_technique(Parser *p) {
    warning_at(p, p->at.token, "effects-syntax",
               "effect technique ignored: the syntax of effect files is deprecated");
    while (before(p, TOKEN_LEFT_BRACE))
        advance(p);
    skip_brackets(p);
}

// The qualifier of a name that is being declared: `Outer::` or `Outer<T>::`.
static void parse_owner(Parser *p, Declarator *declarator) {
    for (;;) {
        TokenKind after = peek(p, 1)->kind;
        if (!next_is(p, TOKEN_IDENTIFIER) || (after != TOKEN_SCOPE && after != TOKEN_LESS))
            return;
        const Token *name = p->at.token;
        const Symbol *symbol =
            declarator->owner ? find_member(p, declarator->owner, name->name) : find_symbol(p, name->name);
        if (after == TOKEN_LESS &&
            !(symbol && symbol->kind == SYMBOL_TEMPLATE && symbol->template->kind == TEMPLATE_STRUCT))
            return;
        advance(p);
        if (after == TOKEN_LESS)
            symbol = instantiate(p, name, symbol->template, parse_template_arguments(p));
        expect(p, TOKEN_SCOPE);
        if (symbol && symbol->kind == SYMBOL_NAMESPACE) {
            declarator->owner = symbol->scope;
        } else if (symbol && symbol->kind == SYMBOL_TYPE && symbol->type->record) {
            complete_type(p, symbol->type);
            declarator->owner = symbol->type->record->scope;
        } else if (symbol && symbol->kind == SYMBOL_TYPE && is_unknown(symbol->type)) {
            declarator->dependent_owner = symbol->type;
        } else {
            error_at(p, name, "'%s' is not a struct or a namespace", name->name->text);
        }
    }
}

Declarator parse_declarator(Parser *p) {
    Declarator declarator = {0};
    parse_owner(p, &declarator);
    declarator.at = p->at.token;
    if (next_is(p, TOKEN_OPERATOR))
        declarator.name = parse_operator_name(p, &declarator.conversion_type);
    else
        declarator.name = expect_identifier(p) ? declarator.at->name : intern_name(p->unit->lexer, "");
    return declarator;
}

static void declare_typedef(Parser *p, const Specifiers *specifiers, const Declarator *declarator) {
    const Type *type = parse_array_dimensions(p, specifiers->type ? specifiers->type : &error_type);
    if (specifiers->qualifiers & ~(QUALIFIERS_OF_TYPES | QUALIFIERS_OF_TYPEDEFS | QUALIFIER_WITHOUT_EFFECT))
        error_at(p, declarator->at, "a typedef cannot say where or how a variable is kept");
    if (type->record && !type->record->name)
        type->record->name = declarator->name;
    Symbol alias = {SYMBOL_TYPE,
                    specifiers->qualifiers & QUALIFIERS_OF_TYPEDEFS,
                    specifiers->names_parameter,
                    declarator->name,
                    declarator->at,
                    .type = type};
    keep_typedef_attributes(p, &alias, parse_attributes(p, specifiers->attributes));
    declare(p, declaration_scope(p), alias);
}

static Statement *parse_declarators(Parser *p, const Specifiers *specifiers) {
    Statement *first = NULL, **link = &first;
    do {
        bool is_padding =
            next_is(p, TOKEN_COLON) && p->at.scope->kind == SCOPE_RECORD; // a bit-field without a name
        Declarator declarator = is_padding ? (Declarator){p->at.token} : parse_declarator(p);
        if (specifiers->is_typedef) {
            declare_typedef(p, specifiers, &declarator);
        } else if (next_is(p, TOKEN_LEFT_PAREN)) {
            parse_function(p, specifiers, &declarator);
            if (p->at.token[-1].kind == TOKEN_RIGHT_BRACE)
                return first;
        } else {
            Variable *variable = parse_variable(p, specifiers, &declarator);
            if (variable->storage == STORAGE_LOCAL ||
                (variable->storage == STORAGE_STATIC && p->at.function)) {
                *link = new_statement(p, STATEMENT_DECLARATION, variable->at);
                (*link)->variable = variable;
                link = &(*link)->next;
            }
        }
    } while (accept(p, TOKEN_COMMA));
    expect(p, TOKEN_SEMICOLON);
    return first;
}

Statement *parse_declaration(Parser *p, const Attribute *attributes) {
    attributes = parse_attributes(p, attributes);
    switch (p->at.token->kind) {
    case TOKEN_SEMICOLON: advance(p); return NULL;
    case TOKEN_NAMESPACE: parse_namespace(p); return NULL;
    case TOKEN_USING: parse_using(p); return NULL;
    case TOKEN_STATIC_ASSERT: parse_static_assert(p); return NULL;
    case TOKEN_TEMPLATE: parse_template(p); return NULL;
    case TOKEN_CBUFFER:
    case TOKEN_TBUFFER: parse_buffer_block(p, attributes); return NULL;
    default: break;
    }
    if (next_is_technique(p) && !find_symbol(p, p->at.token->name)) {
        skip_technique(p);
        return NULL;
    }
    Specifiers specifiers = parse_specifiers(p, attributes);
    if (next_is(p, TOKEN_SEMICOLON) && p->at.token[-1].kind == TOKEN_QUALIFIER)
        error_at(p, p->at.token - 1, "'%s' is a keyword, and cannot be a name",
                 token_spelling(p->at.token - 1));
    if (specifiers.declares_type && accept(p, TOKEN_SEMICOLON)) {
        const Type *type = specifiers.type;
        if (type->kind == TYPE_STRUCT && !type->record->name && declaration_scope(p)->kind != SCOPE_RECORD)
            error_at(p, specifiers.at, "this struct has no name and declares no variable");
        add_anonymous_member(p, &specifiers);
        return NULL;
    }
    if (next_is(p, TOKEN_SEMICOLON)) {
        warning_at(p, advance(p), "missing-declarations", "this declaration declares nothing");
        return NULL;
    }
    return parse_declarators(p, &specifiers);
}

void parse_declarations_until(Parser *p, TokenKind closer) {
    while (before(p, closer)) {
        const Token *start = p->at.token;
        if (p->at.scope->kind == SCOPE_RECORD && peek(p, 1)->kind == TOKEN_COLON &&
            (next_is_word(p, "public") || next_is_word(p, "private") || next_is_word(p, "protected")))
            syntax_error(p, "HLSL has no access specifiers");
        else
            parse_declaration(p, NULL);
        recover(p, start);
    }
}
