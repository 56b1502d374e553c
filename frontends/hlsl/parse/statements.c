// Reads statements, and works out which of them control can run off the end of.
#include "frontends/hlsl/check/check.h"

static Statement *parse_statement(Parser *p);

Statement *new_statement(Parser *p, StatementKind kind, const Token *at) {
    Statement *statement = arena_new(p->nodes, Statement);
    statement->kind = kind;
    statement->at = at;
    statement->can_complete = true;
    return statement;
}

static Statement *block_of(Parser *p, const Token *at, Statement *first) {
    Statement *block = new_statement(p, STATEMENT_BLOCK, at);
    block->body = first;
    for (const Statement *statement = first; statement; statement = statement->next)
        block->can_complete =
            statement->kind == STATEMENT_CASE || (block->can_complete && statement->can_complete);
    return block;
}

static void append(Statement ***link, Statement *list) {
    for (**link = list; **link; *link = &(**link)->next) {
    }
}

Statement *parse_block(Parser *p) {
    const Token *at = p->at.token;
    Statement *first = NULL, **link = &first;
    expect(p, TOKEN_LEFT_BRACE);
    while (before(p, TOKEN_RIGHT_BRACE)) {
        const Token *start = p->at.token;
        append(&link, parse_statement(p));
        recover(p, start);
    }
    expect(p, TOKEN_RIGHT_BRACE);
    return block_of(p, at, first);
}

static Scope *open_scope(Parser *p) {
    Scope *outer = p->at.scope;
    p->at.scope = new_scope(p, SCOPE_BLOCK, outer);
    return outer;
}

// The body of an `if` or a loop has a scope of its own, with or without braces.
static Statement *parse_body(Parser *p) {
    const Token *at = p->at.token;
    Scope *outer = open_scope(p);
    Statement *body = next_is(p, TOKEN_LEFT_BRACE) ? parse_block(p) : block_of(p, at, parse_statement(p));
    p->at.scope = outer;
    return body;
}

static Statement *parse_expression_statement(Parser *p) {
    Statement *statement = new_statement(p, STATEMENT_EXPRESSION, p->at.token);
    statement->expression = parse_expression(p);
    if (statement->expression->kind == EXPR_BINARY && statement->expression->operation == TOKEN_EQUAL)
        (is_from_macro(statement->expression->at) ? lenient_warning_at : warning_at)(
            p, statement->expression->at, "unused-comparison", "the result of this comparison is unused");
    else if (statement->expression->kind == EXPR_BINARY)
        (is_from_macro(statement->expression->at) ? lenient_warning_at : warning_at)(
            p, statement->expression->at, "unused-value", "the result of this operator is unused");
    expect(p, TOKEN_SEMICOLON);
    return statement;
}

// A condition may declare the variable that it tests. Its declaration goes before `statement`.
static Statement *parse_condition(Parser *p, Statement *statement) {
    if (!next_starts_type(p)) {
        bool is_enclosed = next_is(p, TOKEN_LEFT_PAREN);
        statement->expression = parse_expression(p);
        if (statement->expression->kind == EXPR_ASSIGN && !is_enclosed && statement->kind != STATEMENT_SWITCH)
            warning_at(p, statement->expression->at, "parentheses",
                       "this condition assigns; '==' compares, and parentheses say that it is meant");
        return statement;
    }
    Specifiers specifiers = parse_specifiers(p, NULL);
    Declarator declarator = parse_declarator(p);
    Statement *declaration = new_statement(p, STATEMENT_DECLARATION, declarator.at);
    Variable *variable = declaration->variable = parse_variable(p, &specifiers, &declarator);
    statement->expression = variable_expr(p, variable->at, variable);
    if (statement->kind == STATEMENT_LOOP && variable->initializer) { // it is set anew for each round
        Expr *target = new_expr(p, EXPR_VARIABLE, variable->at, variable->type, NULL, NULL);
        target->variable = variable;
        variable->is_modified = true;
        statement->expression =
            new_expr(p, EXPR_ASSIGN, variable->at, variable->type, target, variable->initializer);
        variable->initializer = NULL;
    }
    declaration->next = statement;
    return declaration;
}

static Statement *parse_parenthesized_condition(Parser *p, Statement *statement) {
    expect(p, TOKEN_LEFT_PAREN);
    Statement *first = parse_condition(p, statement);
    expect(p, TOKEN_RIGHT_PAREN);
    if (statement->kind != STATEMENT_SWITCH)
        statement->expression = to_condition(p, statement->expression);
    return first;
}

static bool is_always(const Expr *condition, bool value) {
    return condition ? condition->kind == EXPR_CONSTANT && condition->constant.bits == value : value;
}

static Statement *parse_if(Parser *p, Statement *statement) {
    Scope *outer = open_scope(p);
    Statement *first = parse_parenthesized_condition(p, statement);
    statement->body = parse_body(p);
    if (accept(p, TOKEN_ELSE))
        statement->otherwise = parse_body(p);
    p->at.scope = outer;
    statement->can_complete = (statement->body->can_complete && !is_always(statement->expression, false)) ||
                              ((!statement->otherwise || statement->otherwise->can_complete) &&
                               !is_always(statement->expression, true));
    return first;
}

static void parse_loop_body(Parser *p, Statement *loop) {
    Statement *outer_loop = p->at.loop, *outer_breakable = p->at.breakable;
    p->at.loop = p->at.breakable = loop;
    loop->body = parse_body(p);
    p->at.loop = outer_loop;
    p->at.breakable = outer_breakable;
    loop->can_complete = loop->has_break || !is_always(loop->expression, true);
}

static Statement *parse_while(Parser *p, Statement *loop) {
    Scope *outer = open_scope(p);
    Statement *first = parse_parenthesized_condition(p, loop);
    parse_loop_body(p, loop);
    p->at.scope = outer;
    return first;
}

static Statement *parse_do(Parser *p, Statement *loop) {
    parse_loop_body(p, loop);
    expect(p, TOKEN_WHILE);
    expect(p, TOKEN_LEFT_PAREN);
    loop->expression = to_condition(p, parse_expression(p));
    expect(p, TOKEN_RIGHT_PAREN);
    expect(p, TOKEN_SEMICOLON);
    bool reaches_test = loop->body->can_complete || loop->has_continue;
    loop->can_complete = loop->has_break || (reaches_test && !is_always(loop->expression, true));
    return loop;
}

static Statement *parse_for(Parser *p, Statement *loop) {
    bool has_scope = p->language->version >= HLSL_2021;
    Scope *outer = has_scope ? open_scope(p) : p->at.scope;
    Statement *first = NULL, **link = &first;
    expect(p, TOKEN_LEFT_PAREN);
    p->at.is_in_loop_header = !has_scope;
    if (!accept(p, TOKEN_SEMICOLON))
        append(&link, next_starts_type(p) ? parse_declaration(p, NULL) : parse_expression_statement(p));
    p->at.is_in_loop_header = false;
    append(&link, next_is(p, TOKEN_SEMICOLON) ? loop : parse_condition(p, loop));
    if (loop->expression)
        loop->expression = to_condition(p, loop->expression);
    expect(p, TOKEN_SEMICOLON);
    if (!next_is(p, TOKEN_RIGHT_PAREN))
        loop->step = parse_expression(p);
    expect(p, TOKEN_RIGHT_PAREN);
    parse_loop_body(p, loop);
    p->at.scope = outer;
    if (first->kind == STATEMENT_DECLARATION) {
        first->bounds_scope = true;
        loop->bounds_scope = has_scope;
    }
    return first;
}

static Expr *to_selector(Parser *p, Expr *value) {
    value = settle(p, value);
    if (is_unknown(value->type))
        return value;
    if (!is_numeric(value->type) || components_of(value->type) != 1)
        return reject(p, value->at, "a switch needs an integer, not '%s'", spell(p, value->type));
    bool is_integer = !has_float_base(value->type) && value->type->base != BASE_BOOL;
    return convert_quietly(p, value, hlsl_scalar(p->types, is_integer ? value->type->base : BASE_INT));
}

static bool has_all_enumerators(const Type *type, const KeyMap *labels) {
    if (type->kind != TYPE_ENUM)
        return false;
    vec_each(value, &type->record->enumerators)
        if (!keymap_get(labels, value, sizeof *value))
            return false;
    return true;
}

// Gives whether every value of `selector` has a label, if only the default.
static bool check_labels(Parser *p, const Statement *body, const Type *selector) {
    KeyMap seen = {0};
    bool has_default = false;
    for (const Statement *label = body->body; label; label = label->next) {
        if (label->kind != STATEMENT_CASE)
            continue;
        const Constant *value = label->expression ? &label->expression->constant : NULL;
        if (value ? keymap_get(&seen, value, sizeof *value) != NULL : has_default)
            error_at(p, label->at, "this switch already has that label");
        if (value)
            keymap_put(p->arena, &seen, value, sizeof *value, label);
        has_default |= !value;
    }
    return has_default || has_all_enumerators(selector, &seen);
}

static Statement *parse_switch(Parser *p, Statement *statement) {
    Position outer = p->at;
    open_scope(p);
    Statement *first = parse_parenthesized_condition(p, statement);
    const Type *selector = statement->expression->type;
    statement->expression = to_selector(p, statement->expression);
    open_scope(p);
    p->at.breakable = p->at.switch_statement = statement;
    p->at.switch_scope = p->at.scope;
    statement->body =
        next_is(p, TOKEN_LEFT_BRACE) ? parse_block(p) : block_of(p, statement->at, parse_statement(p));
    p->at.scope = outer.scope;
    p->at.breakable = outer.breakable;
    p->at.switch_statement = outer.switch_statement;
    p->at.switch_scope = outer.switch_scope;
    statement->can_complete =
        !check_labels(p, statement->body, selector) || statement->has_break || statement->body->can_complete;
    return first;
}

static Statement *parse_label(Parser *p, Statement *label) {
    const Statement *owner = p->at.switch_statement;
    int64_t value = 0;
    bool is_valid = label->at->kind == TOKEN_DEFAULT || parse_integer(p, "a case's value", &value);
    expect(p, TOKEN_COLON);
    if (next_is(p, TOKEN_RIGHT_BRACE))
        error_at(p, label->at, "a label needs a statement after it, such as 'break'");
    if (!owner || p->at.scope != p->at.switch_scope)
        error_at(p, label->at, "'%s' must be directly inside a switch", label->at->name->text);
    if (!owner || !is_valid || is_unknown(owner->expression->type))
        return NULL;
    if (label->at->kind == TOKEN_CASE)
        label->expression = convert_quietly(p, integer_expr(p, label->at, BASE_INT64, (uint64_t)value),
                                            owner->expression->type);
    return label;
}

static Statement *parse_jump(Parser *p, Statement *jump) {
    Statement *target = jump->kind == STATEMENT_BREAK ? p->at.breakable : p->at.loop;
    if (!target)
        error_at(p, jump->at, "'%s' is outside any loop%s", jump->at->name->text,
                 jump->kind == STATEMENT_BREAK ? " or switch" : "");
    else if (jump->kind == STATEMENT_BREAK)
        target->has_break = true;
    else
        target->has_continue = true;
    jump->can_complete = false;
    expect(p, TOKEN_SEMICOLON);
    return jump;
}

static Statement *parse_return(Parser *p, Statement *statement) {
    Function *function = p->at.function;
    const Type *type = function->result->type;
    if (!next_is(p, TOKEN_SEMICOLON)) {
        Expr *value = next_is(p, TOKEN_LEFT_BRACE) ? parse_initializer(p) : parse_expression(p);
        if (type == &hlsl_void && value->type->kind > TYPE_VOID)
            error_at(p, statement->at, "the void function '%s' cannot return a value", function->name->text);
        statement->expression =
            type == &hlsl_void ? value : with_coherence_of(function->result, initialize(p, &type, value));
    } else if (type->kind > TYPE_VOID) {
        error_at(p, statement->at, "the function '%s' must return a value", function->name->text);
    }
    function->return_count++;
    statement->can_complete = false;
    expect(p, TOKEN_SEMICOLON);
    return statement;
}

static Statement *parse_discard(Parser *p, Statement *statement) {
    expect(p, TOKEN_SEMICOLON);
    return statement;
}

static const struct {
    TokenKind keyword;
    StatementKind kind;
    Statement *(*parse)(Parser *p, Statement *statement);
} keyword_statements[] = {
    {TOKEN_IF, STATEMENT_IF, parse_if},
    {TOKEN_RETURN, STATEMENT_RETURN, parse_return},
    {TOKEN_FOR, STATEMENT_LOOP, parse_for},
    {TOKEN_WHILE, STATEMENT_LOOP, parse_while},
    {TOKEN_DO, STATEMENT_DO_LOOP, parse_do},
    {TOKEN_SWITCH, STATEMENT_SWITCH, parse_switch},
    {TOKEN_CASE, STATEMENT_CASE, parse_label},
    {TOKEN_DEFAULT, STATEMENT_CASE, parse_label},
    {TOKEN_BREAK, STATEMENT_BREAK, parse_jump},
    {TOKEN_CONTINUE, STATEMENT_CONTINUE, parse_jump},
    {TOKEN_DISCARD, STATEMENT_DISCARD, parse_discard},
};

static Statement *parse_attributed_statement(Parser *p) {
    const Attribute *attributes = parse_attributes(p, NULL);
    for (size_t i = 0; p->at.token->kind > TOKEN_QUALIFIER && i < COUNT_OF(keyword_statements); i++)
        if (next_is(p, keyword_statements[i].keyword)) {
            Statement *statement = new_statement(p, keyword_statements[i].kind, advance(p));
            statement->attributes = attributes;
            if (find_attribute(attributes, ATTRIBUTE_UNROLL) &&
                (find_attribute(attributes, ATTRIBUTE_LOOP) ||
                 find_attribute(attributes, ATTRIBUTE_FAST_OPT)))
                error_at(p, statement->at, "a loop cannot be both unrolled and kept");
            if (statement->kind == STATEMENT_IF && find_attribute(attributes, ATTRIBUTE_BRANCH) &&
                find_attribute(attributes, ATTRIBUTE_FLATTEN))
                error_at(p, statement->at, "an 'if' cannot be both a branch and flattened");
            return keyword_statements[i].parse(p, statement);
        }
    if (next_is(p, TOKEN_LEFT_BRACE))
        return parse_body(p);
    if (next_is(p, TOKEN_GOTO)) {
        syntax_error(p, "HLSL has no goto");
        return NULL;
    }
    bool is_declaration = next_is(p, TOKEN_SEMICOLON) || next_is(p, TOKEN_USING) ||
                          next_is(p, TOKEN_STATIC_ASSERT) || next_starts_type(p);
    if (is_declaration)
        return parse_declaration(p, attributes);
    Statement *statement = parse_expression_statement(p);
    statement->attributes = attributes;
    return statement;
}

// Gives a list, which may be empty.
static Statement *parse_statement(Parser *p) {
    if (!enter_nesting(p))
        return NULL;
    Statement *list = parse_attributed_statement(p);
    leave_nesting(p);
    return list;
}
