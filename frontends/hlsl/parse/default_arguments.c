// Reads a parameter's default. In a template it is only passed over, and read by the calls that use it.
#include "frontends/hlsl/check/check.h"

static bool next_opens_brackets(const Parser *p) {
    return next_is(p, TOKEN_LEFT_PAREN) || next_is(p, TOKEN_LEFT_BRACKET) || next_is(p, TOKEN_LEFT_BRACE);
}

static void skip_item(Parser *p) {
    if (next_opens_brackets(p))
        skip_brackets(p);
    else
        advance(p);
}

// Every later parameter has a default too, so a `<` that is still open at the next `=` is an operator.
static void skip_template_arguments(Parser *p) {
    const Token *after_operator = p->at.token + 1;
    int depth = 0;
    do {
        depth += next_is(p, TOKEN_LESS) - next_is(p, TOKEN_GREATER);
        skip_item(p);
    } while (depth && before(p, TOKEN_RIGHT_PAREN) && !next_is(p, TOKEN_ASSIGN));
    if (depth && !p->at.syntax_error)
        p->at.token = after_operator;
}

void parse_default_argument(Parser *p, Variable *parameter) {
    if (!is_in_template(p->at.scope)) {
        parameter->initializer = initialize(p, &parameter->type, parse_initializer(p));
        return;
    }
    parameter->initializer = new_expr(p, EXPR_UNREAD, p->at.token, parameter->type, NULL, NULL);
    parameter->initializer->scope = p->at.scope;
    if (next_is(p, TOKEN_COMMA) || next_is(p, TOKEN_RIGHT_PAREN))
        syntax_error(p, "expected an expression");
    while (before(p, TOKEN_RIGHT_PAREN) && !next_is(p, TOKEN_COMMA)) {
        if (next_is(p, TOKEN_LESS) && p->at.token[-1].kind == TOKEN_IDENTIFIER)
            skip_template_arguments(p);
        else
            skip_item(p);
    }
}

Expr *default_argument(Parser *p, const Token *call, const Variable *parameter) {
    Expr *value = parameter->initializer;
    if (!value)
        return reject(p, call, "there are too few arguments");
    if (value->kind != EXPR_UNREAD)
        return value;
    if (!enter_nesting(p))
        return error_expr(p, call);
    uint32_t earlier_errors = p->error_count;
    const Type *type = parameter->type;
    Position outer = jump_to(p, value->at, value->scope);
    value = initialize(p, &type, parse_initializer(p));
    if (!next_is(p, TOKEN_COMMA))
        expect(p, TOKEN_RIGHT_PAREN);
    p->at = outer;
    leave_nesting(p);
    if (p->error_count != earlier_errors)
        note_at(p, call, "in the default argument that this call uses");
    return value;
}
