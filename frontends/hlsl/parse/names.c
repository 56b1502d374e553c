// Reads qualified names, with the template arguments that belong to types.
#include "frontends/hlsl/check/check.h"

const Name *operator_name(Parser *p, const char *spelling) {
    return intern_name(p->unit->lexer, arena_printf(p->arena, "operator%s", spelling));
}

const Name *parse_operator_name(Parser *p, const Type **conversion_type) {
    require_version(p, advance(p), HLSL_2021, "overloaded operators");
    if (token_is_word(p->at.token)) {
        *conversion_type = parse_type(p);
        return operator_name(p, " cast");
    }
    const Token *token = advance(p);
    if (token->kind == TOKEN_LEFT_PAREN && expect(p, TOKEN_RIGHT_PAREN))
        return operator_name(p, "()");
    if (token->kind == TOKEN_LEFT_BRACKET && expect(p, TOKEN_RIGHT_BRACKET))
        return operator_name(p, "[]");
    if (token->flags & TOKEN_FLAG_JOINED && advance(p))
        return operator_name(p, ">>");
    if (token->kind < TOKEN_TILDE || token->kind == TOKEN_INCREMENT || token->kind == TOKEN_DECREMENT ||
        token->kind >= TOKEN_ASSIGN)
        error_at(p, token, "overloading 'operator%s' is not allowed", token_spelling(token));
    return operator_name(p, token_spelling(token));
}

// Applies the arguments that follow a template's name. Built-in templates may go without.
static const Symbol *apply_arguments(Parser *p, const Token *name, const Symbol *symbol) {
    bool has_arguments = next_is(p, TOKEN_LESS);
    if (symbol->instance_of && has_arguments)
        return instantiate(p, name, symbol->instance_of, parse_arguments_of(p, symbol->instance_of));
    if (symbol->kind != SYMBOL_TEMPLATE)
        return symbol;
    if (has_arguments)
        return instantiate(p, name, symbol->template, parse_arguments_of(p, symbol->template));
    return symbol->template->kind <= TEMPLATE_OBJECT && !symbol->is_parameter
               ? instantiate(p, name, symbol->template, (TemplateArguments){0})
               : symbol;
}

// The scope that `symbol::` opens, or NULL.
static Scope *scope_of(Parser *p, const Token *at, const Symbol *symbol) {
    while (symbol->next && symbol->kind != SYMBOL_TYPE)
        symbol = symbol->next;
    if (symbol->kind == SYMBOL_NAMESPACE)
        return symbol->scope;
    if (symbol->kind == SYMBOL_TYPE && is_object(symbol->type, OBJECT_HIT))
        return p->hit_scope;
    if (symbol->kind == SYMBOL_TYPE && symbol->type->record) {
        complete_type(p, symbol->type);
        return symbol->type->record->scope;
    }
    if (symbol->kind != SYMBOL_UNKNOWN && !(symbol->kind == SYMBOL_TYPE && is_unknown(symbol->type)))
        error_at(p, at, "'%s' is not a struct, an enum or a namespace", at->name->text);
    return NULL;
}

static const Symbol *find_qualified(Parser *p, Scope *scope, const Name *name) {
    const Symbol *symbol = find_member(p, scope, name);
    return symbol || scope != p->global_scope ? symbol : find_member(p, p->builtin_scope, name);
}

// Before `::`, a variable does not hide a type or a namespace.
static const Symbol *find_past_variables(Parser *p, const Name *name) {
    for (Scope *scope = p->at.scope; scope; scope = scope->parent) {
        const Symbol *symbol = find_member(p, scope, name);
        if (symbol && (symbol->kind != SYMBOL_VARIABLE || symbol->next))
            return symbol;
        vec_each(import, &scope->imports)
            if ((symbol = find_member(p, *import, name)) && symbol->kind != SYMBOL_VARIABLE)
                return symbol;
    }
    return find_symbol(p, name);
}

static ResolvedName resolve_name(Parser *p) {
    ResolvedName name = {
        .start = p->at.token, .looked_from = p->at.scope, .is_qualified = accept(p, TOKEN_SCOPE)};
    Scope *scope = p->global_scope;
    for (;;) {
        bool says_template = accept(p, TOKEN_TEMPLATE);
        name.last = expect_identifier(p);
        if (!name.last || !scope) {
            name.symbol = &unknown_symbol;
            if (says_template && next_is(p, TOKEN_LESS))
                parse_template_arguments(p);
        } else {
            name.symbol = name.is_qualified         ? find_qualified(p, scope, name.last->name)
                          : next_is(p, TOKEN_SCOPE) ? find_past_variables(p, name.last->name)
                                                    : find_symbol(p, name.last->name);
        }
        if (name.symbol)
            name.symbol = apply_arguments(p, name.last, name.symbol);
        if (!name.symbol || !next_is(p, TOKEN_SCOPE) || peek(p, 1)->kind == TOKEN_OPERATOR)
            break;
        advance(p);
        scope = scope_of(p, name.last, name.symbol);
        name.is_qualified = true;
    }
    name.end = p->at.token;
    return name;
}

// Remembers the result, because a name is looked at before it is read, and may hold other names.
ResolvedName peek_name(Parser *p) {
    if (p->last_name.start == p->at.token && p->last_name.looked_from == p->at.scope)
        return p->last_name;
    ResolvedName name = resolve_name(p);
    if (!p->at.syntax_error) {
        p->at.token = name.start;
        p->last_name = name;
    }
    return name;
}

const Symbol *parse_name(Parser *p) {
    ResolvedName name = peek_name(p);
    p->at.token = name.end;
    if (name.symbol)
        return name.symbol;
    const char *text = name.last->name->text;
    if (name.is_qualified)
        error_at(p, name.last, "no member named '%s' in '%s'", text,
                 token_spelling(name.last - (name.last > name.start + 1 ? 2 : 1)));
    else if (next_is(p, TOKEN_IDENTIFIER))
        error_at(p, name.last, "unknown type name '%s'", text);
    else
        error_at(p, name.last, "use of undeclared identifier '%s'", text);
    while (accept(p, TOKEN_SCOPE))
        expect_identifier(p);
    return &unknown_symbol;
}

bool next_starts_type(Parser *p) {
    const Token *token = p->at.token;
    switch (token->kind) {
    case TOKEN_QUALIFIER:
    case TOKEN_AUTO:
    case TOKEN_CLASS:
    case TOKEN_DECLTYPE:
    case TOKEN_ENUM:
    case TOKEN_INTERFACE:
    case TOKEN_SIGNED:
    case TOKEN_STRUCT:
    case TOKEN_TYPEDEF:
    case TOKEN_TYPENAME:
    case TOKEN_UNION:
    case TOKEN_UNSIGNED:
    case TOKEN_VOID: return true;
    case TOKEN_IDENTIFIER:
        // Two words in a row can only be a declaration, even if the first is misspelled.
        if (token_is_word(peek(p, 1)))
            return true;
        break;
    case TOKEN_SCOPE: break;
    default: return false;
    }
    ResolvedName name = peek_name(p);
    return name.symbol && name.symbol->kind == SYMBOL_TYPE && name.end->kind != TOKEN_LEFT_PAREN;
}
