// Reads expressions by precedence climbing. The constructors in check/ give them their types.
#include "frontends/hlsl/check/check.h"

static Expr *parse_unary(Parser *p);

// Inside brackets, `>` is an operator again.
static Expr *parse_enclosed(Parser *p, Expr *(*parse)(Parser *p)) {
    bool was_in_arguments = p->at.is_in_template_arguments;
    p->at.is_in_template_arguments = false;
    Expr *expr = parse(p);
    p->at.is_in_template_arguments = was_in_arguments;
    return expr;
}

static ExprVec parse_arguments(Parser *p) {
    ExprVec arguments = {0};
    expect(p, TOKEN_LEFT_PAREN);
    if (!next_is(p, TOKEN_RIGHT_PAREN))
        do
            vec_push(p->nodes, &arguments, parse_enclosed(p, parse_assignment));
        while (accept(p, TOKEN_COMMA));
    expect(p, TOKEN_RIGHT_PAREN);
    return arguments;
}

static void parse_call_site(Parser *p, CallSite *site) {
    site->has_template_arguments = next_is(p, TOKEN_LESS);
    bool is_template = site->symbol && site->symbol->kind == SYMBOL_FUNCTION_TEMPLATE;
    if (site->has_template_arguments)
        site->template_arguments = parse_arguments_of(p, is_template ? site->symbol->template : NULL);
    site->arguments = parse_arguments(p);
}

static Expr *parse_call(Parser *p, const ResolvedName *name) {
    CallSite site = {.at = name->last,
                     .name = name->last->name,
                     .symbol = name->symbol,
                     .is_qualified = name->is_qualified};
    p->at.token = name->end;
    if (!next_is(p, TOKEN_LEFT_PAREN) && !next_is(p, TOKEN_LESS))
        return reject(p, site.at, "the function '%s' must be called", site.name->text);
    parse_call_site(p, &site);
    return call_expr(p, &site);
}

static Expr *parse_construction(Parser *p, const Token *at, const Type *type) {
    if (!next_is(p, TOKEN_LEFT_PAREN)) {
        syntax_error(p, "expected '(' after the type '%s'", spell(p, type));
        return error_expr(p, at);
    }
    return construct(p, at, type, parse_arguments(p));
}

static Expr *parse_named(Parser *p) {
    ResolvedName name = peek_name(p);
    // A function that is undeclared here may yet be found in the namespace of an argument.
    if (name.symbol ? is_callable(name.symbol) : name.end->kind == TOKEN_LEFT_PAREN && !name.is_qualified)
        return parse_call(p, &name);
    const Symbol *symbol = parse_name(p);
    switch (symbol->kind) {
    case SYMBOL_VARIABLE: return variable_expr(p, name.last, symbol->variable);
    case SYMBOL_TYPE: return parse_construction(p, name.start, symbol->type);
    case SYMBOL_CONSTANT: {
        Expr *constant = arena_copy(p->nodes, symbol->constant, sizeof(Expr));
        constant->at = name.last;
        return constant;
    }
    case SYMBOL_UNKNOWN: return error_expr(p, name.start);
    default: return reject(p, name.last, "'%s' is not a value", symbol->name->text);
    }
}

static Expr *parse_primary(Parser *p) {
    const Token *at = p->at.token;
    switch (at->kind) {
    case TOKEN_IDENTIFIER:
    case TOKEN_SCOPE: return parse_named(p);
    case TOKEN_NUMBER:
    case TOKEN_STRING:
    case TOKEN_CHARACTER: return parse_literal(p);
    case TOKEN_TRUE:
    case TOKEN_FALSE: return integer_expr(p, at, BASE_BOOL, advance(p)->kind == TOKEN_TRUE);
    case TOKEN_THIS: return this_expr(p, advance(p));
    case TOKEN_TYPENAME:
    case TOKEN_UNSIGNED:
    case TOKEN_DECLTYPE: return parse_construction(p, at, parse_type(p));
    case TOKEN_LEFT_PAREN: {
        advance(p);
        Expr *inner = parse_enclosed(p, parse_expression);
        expect(p, TOKEN_RIGHT_PAREN);
        return inner;
    }
    default: syntax_error(p, "expected an expression"); return error_expr(p, at);
    }
}

static bool names_method(Parser *p, const Type *type, const Name *name) {
    if (type->kind == TYPE_OBJECT)
        return has_builtin_method(type, name);
    complete_type(p, type);
    const Symbol *symbol = type->kind == TYPE_STRUCT ? find_member(p, type->record->scope, name) : NULL;
    return symbol ? is_callable(symbol) : next_is(p, TOKEN_LEFT_PAREN);
}

// `object.Base::member`
static Expr *parse_base_qualifier(Parser *p, Expr *object) {
    const Token *name = advance(p);
    advance(p);
    const Symbol *symbol =
        object->type->kind == TYPE_STRUCT ? find_member(p, object->type->record->scope, name->name) : NULL;
    if (!symbol)
        symbol = find_symbol(p, name->name);
    if (symbol && symbol->kind == SYMBOL_TYPE &&
        (symbol->type == object->type || derives_from(object->type, symbol->type)))
        return base_expr(p, object, symbol->type);
    return is_unknown(object->type)
               ? object
               : reject(p, name, "'%s' is not a base of '%s'", name->name->text, spell(p, object->type));
}

static Expr *parse_member(Parser *p, Expr *object) {
    object = unwrap(p, object);
    accept(p, TOKEN_TEMPLATE);
    while (next_is(p, TOKEN_IDENTIFIER) && peek(p, 1)->kind == TOKEN_SCOPE)
        object = parse_base_qualifier(p, object);
    CallSite site = {.at = p->at.token, .object = object};
    const Type *conversion_type;
    if (next_is(p, TOKEN_OPERATOR))
        site.name = parse_operator_name(p, &conversion_type);
    else if (expect_identifier(p))
        site.name = site.at->name;
    else
        return error_expr(p, site.at);
    if (site.at->kind != TOKEN_OPERATOR && !names_method(p, object->type, site.name))
        return member_expr(p, object, site.at);
    parse_call_site(p, &site);
    return method_call_expr(p, &site);
}

static Expr *parse_call_operator(Parser *p, Expr *object) {
    const Token *at = p->at.token;
    Expr *call = operator_call_expr(p, at, "()", object, parse_arguments(p));
    if (call || is_unknown(object->type))
        return call ? call : error_expr(p, at);
    return reject(p, at, "a value of type '%s' cannot be called", spell(p, object->type));
}

static Expr *parse_postfix(Parser *p) {
    Expr *expr = parse_primary(p);
    for (;;) {
        const Token *at = p->at.token;
        if (accept(p, TOKEN_DOT)) {
            expr = parse_member(p, expr);
        } else if (accept(p, TOKEN_LEFT_BRACKET)) {
            Expr *index = parse_enclosed(p, parse_expression);
            expect(p, TOKEN_RIGHT_BRACKET);
            expr = index_expr(p, at, expr, index);
        } else if (accept(p, TOKEN_INCREMENT) || accept(p, TOKEN_DECREMENT)) {
            expr = step_expr(p, at, expr, true);
        } else if (next_is(p, TOKEN_LEFT_PAREN)) {
            expr = parse_call_operator(p, expr);
        } else {
            return expr;
        }
    }
}

// Passes the parenthesis, if a type follows it.
static bool accept_type_in_parentheses(Parser *p) {
    if (!accept(p, TOKEN_LEFT_PAREN))
        return false;
    if (next_starts_type(p))
        return true;
    p->at.token -= !p->at.syntax_error;
    return false;
}

static Expr *parse_sizeof(Parser *p) {
    const Token *at = advance(p);
    const Type *type;
    if (accept_type_in_parentheses(p)) {
        type = parse_type(p);
        expect(p, TOKEN_RIGHT_PAREN);
    } else {
        type = parse_unary(p)->type;
    }
    if (is_unknown(type) || !require_complete(p, at, type))
        return error_expr(p, at);
    if (contains_objects(type) || is_literal(type) || !total_elements(type) ||
        (type->kind == TYPE_SPIRV && !packed_size(type)))
        return reject(p, at, "'%s' has no size", spell(p, type));
    return integer_expr(p, at, BASE_UINT, packed_size(type));
}

static Expr *parse_prefixed(Parser *p) {
    const Token *at = p->at.token;
    switch (at->kind) {
    case TOKEN_PLUS:
    case TOKEN_MINUS:
    case TOKEN_NOT:
    case TOKEN_TILDE: advance(p); return unary_expr(p, at, parse_unary(p));
    case TOKEN_INCREMENT:
    case TOKEN_DECREMENT: advance(p); return step_expr(p, at, parse_unary(p), false);
    case TOKEN_SIZEOF: return parse_sizeof(p);
    case TOKEN_STAR:
    case TOKEN_AMPERSAND: syntax_error(p, "HLSL has no pointers"); return error_expr(p, at);
    default: break;
    }
    if (!accept_type_in_parentheses(p))
        return parse_postfix(p);
    const Type *type = parse_type(p);
    expect(p, TOKEN_RIGHT_PAREN);
    return next_is(p, TOKEN_LEFT_BRACE) ? initialize(p, &type, parse_initializer(p))
                                        : cast(p, at, parse_unary(p), type);
}

static Expr *parse_unary(Parser *p) {
    if (!enter_nesting(p))
        return error_expr(p, p->at.token);
    Expr *expr = parse_prefixed(p);
    leave_nesting(p);
    return expr;
}

static const uint8_t precedence_of[TOKEN_IDENTIFIER] = {
    [TOKEN_OR] = 1,          [TOKEN_AND] = 2,        [TOKEN_PIPE] = 3,          [TOKEN_CARET] = 4,
    [TOKEN_AMPERSAND] = 5,   [TOKEN_EQUAL] = 6,      [TOKEN_NOT_EQUAL] = 6,     [TOKEN_LESS] = 7,
    [TOKEN_GREATER] = 7,     [TOKEN_LESS_EQUAL] = 7, [TOKEN_GREATER_EQUAL] = 7, [TOKEN_SHIFT_LEFT] = 8,
    [TOKEN_SHIFT_RIGHT] = 8, [TOKEN_PLUS] = 9,       [TOKEN_MINUS] = 9,         [TOKEN_STAR] = 10,
    [TOKEN_SLASH] = 10,      [TOKEN_PERCENT] = 10,
};

static Expr *parse_binary(Parser *p, uint32_t least_precedence) {
    Expr *left = parse_unary(p);
    for (;;) {
        const Token *at = p->at.token;
        TokenKind operation = at->flags & TOKEN_FLAG_JOINED ? TOKEN_SHIFT_RIGHT : at->kind;
        if (token_is_word(at) || precedence_of[operation] < least_precedence ||
            (at->kind == TOKEN_GREATER && p->at.is_in_template_arguments))
            return left;
        p->at.token += operation == TOKEN_SHIFT_RIGHT ? 2 : 1;
        left = binary_expr(p, at, operation, left, parse_binary(p, precedence_of[operation] + 1));
    }
}

Expr *parse_conditional(Parser *p) {
    Expr *condition = parse_binary(p, 1);
    const Token *at = p->at.token;
    if (!accept(p, TOKEN_QUESTION) || !enter_nesting(p))
        return condition;
    Expr *left = parse_expression(p);
    expect(p, TOKEN_COLON);
    Expr *right = parse_assignment(p);
    leave_nesting(p);
    return conditional_expr(p, at, condition, left, right);
}

Expr *parse_assignment(Parser *p) {
    Expr *left = parse_conditional(p);
    const Token *at = p->at.token;
    if (at->kind < TOKEN_ASSIGN || at->kind > TOKEN_PIPE_ASSIGN || !enter_nesting(p))
        return left;
    advance(p);
    Expr *right = parse_assignment(p);
    leave_nesting(p);
    return assignment_expr(p, at, left, right);
}

Expr *parse_expression(Parser *p) {
    Expr *expr = parse_assignment(p);
    while (next_is(p, TOKEN_COMMA)) {
        const Token *at = advance(p);
        Expr *right = parse_assignment(p);
        if (expr->kind == EXPR_CONSTANT)
            lenient_warning_at(p, expr->at, "unused-value",
                               "the value before this comma is unused; a constructor may have been intended");
        expr = expr->kind == EXPR_CONSTANT ? right : new_expr(p, EXPR_COMMA, at, right->type, expr, right);
    }
    return expr;
}

Expr *parse_initializer(Parser *p) {
    if (!next_is(p, TOKEN_LEFT_BRACE))
        return parse_assignment(p);
    Expr *list = new_expr(p, EXPR_LIST, advance(p), &hlsl_void, NULL, NULL);
    if (!enter_nesting(p))
        return error_expr(p, list->at);
    while (before(p, TOKEN_RIGHT_BRACE)) {
        vec_push(p->nodes, &list->arguments, parse_initializer(p));
        if (!accept(p, TOKEN_COMMA))
            break;
    }
    leave_nesting(p);
    expect(p, TOKEN_RIGHT_BRACE);
    return list;
}

bool parse_integer(Parser *p, const char *what, int64_t *value) {
    return integer_value(p, parse_conditional(p), what, value);
}
