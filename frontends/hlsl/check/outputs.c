// Warns of `out` parameters that a function can return without having given a value.
#include "frontends/hlsl/check/check.h"
#include "frontends/hlsl/intrinsics/intrinsic.h"

// A bit for each of the first parameters. Where control cannot get, all count as assigned.
typedef uint64_t Assigned;
enum { TRACKED_PARAMETERS = 64 };
#define ALL_ASSIGNED UINT64_MAX

// What is assigned on every path to each way out.
typedef struct Exits {
    Assigned at_return, at_break, at_continue;
} Exits;

static Assigned target_of(const Expr *expr) {
    const Expr *root = root_of(expr);
    bool is_tracked = root->kind == EXPR_VARIABLE && root->variable->storage == STORAGE_PARAMETER &&
                      root->variable->index < TRACKED_PARAMETERS;
    return is_tracked ? (Assigned)1 << root->variable->index : 0;
}

// An assignment in one arm of a choice counts too: this errs toward silence.
static Assigned assigned_by(const Expr *expr) {
    if (!expr)
        return 0;
    Assigned assigned = assigned_by(expr->left) | assigned_by(expr->right) | assigned_by(expr->third);
    if (expr->kind == EXPR_ASSIGN || expr->kind == EXPR_UPDATE)
        assigned |= target_of(expr->left);
    for (uint32_t i = 0; i < expr->arguments.count; i++) {
        const Expr *argument = expr->arguments.items[i];
        bool goes_out = expr->kind == EXPR_CALL
                            ? expr->function->parameters.items[i]->qualifiers & QUALIFIER_OUT
                            : expr->kind == EXPR_INTRINSIC && expr->use->parameters[i].passing != PASS_VALUE;
        assigned |= assigned_by(argument) | (argument && goes_out ? target_of(argument) : 0);
    }
    return assigned;
}

static Assigned follow(const Statement *statement, Assigned assigned, Exits *exits);

// The body is taken to run at least once, as a loop over an output's components does.
static Assigned follow_loop(const Statement *loop, Assigned assigned, Exits *exits) {
    Exits inner = {exits->at_return, ALL_ASSIGNED, ALL_ASSIGNED};
    assigned = follow(loop->body, assigned, &inner) & inner.at_continue & inner.at_break;
    exits->at_return = inner.at_return;
    return loop->can_complete ? assigned | assigned_by(loop->step) : ALL_ASSIGNED;
}

// Without a default, the cases are taken to cover every value.
static Assigned follow_switch(const Statement *choice, Assigned before, Exits *exits) {
    Exits inner = {exits->at_return, ALL_ASSIGNED, exits->at_continue};
    Assigned assigned = ALL_ASSIGNED;
    for (const Statement *each = choice->body->body; each; each = each->next)
        assigned = each->kind == STATEMENT_CASE ? assigned & before : follow(each, assigned, &inner);
    *exits = (Exits){inner.at_return, exits->at_break, inner.at_continue};
    return assigned & inner.at_break;
}

static Assigned follow(const Statement *statement, Assigned assigned, Exits *exits) {
    if (!statement || assigned == ALL_ASSIGNED)
        return assigned;
    const Expr *expr = statement->expression;
    assigned |= assigned_by(expr);
    switch (statement->kind) {
    case STATEMENT_BLOCK:
        for (const Statement *each = statement->body; each; each = each->next)
            assigned = follow(each, assigned, exits);
        return assigned;
    case STATEMENT_DECLARATION: return assigned | assigned_by(statement->variable->initializer);
    case STATEMENT_IF:
        if (expr->kind == EXPR_CONSTANT)
            return follow(expr->constant.bits ? statement->body : statement->otherwise, assigned, exits);
        return follow(statement->body, assigned, exits) & follow(statement->otherwise, assigned, exits);
    case STATEMENT_LOOP:
    case STATEMENT_DO_LOOP: return follow_loop(statement, assigned, exits);
    case STATEMENT_SWITCH: return follow_switch(statement, assigned, exits);
    case STATEMENT_RETURN: // one that gives a value may be saying that there is no output
        exits->at_return &= expr ? ALL_ASSIGNED : assigned;
        return ALL_ASSIGNED;
    case STATEMENT_BREAK: exits->at_break &= assigned; return ALL_ASSIGNED;
    case STATEMENT_CONTINUE: exits->at_continue &= assigned; return ALL_ASSIGNED;
    default: return assigned;
    }
}

void check_outputs(Parser *p, const Function *function) {
    Assigned given = ALL_ASSIGNED;
    for (uint32_t i = 0; i < function->parameters.count && i < TRACKED_PARAMETERS; i++) {
        const Variable *parameter = function->parameters.items[i];
        if (!(parameter->qualifiers & QUALIFIER_IN) && parameter->name && is_numeric(parameter->type))
            given &= ~((Assigned)1 << i);
    }
    Exits exits = {ALL_ASSIGNED, ALL_ASSIGNED, ALL_ASSIGNED};
    Assigned untouched = 0;
    for (Assigned open = ~given; open; open &= open - 1)
        untouched |= function->parameters.items[__builtin_ctzll(open)]->is_modified ? 0 : open & -open;
    given = follow(function->body, given, &exits) & ~untouched;
    for (Assigned missing = ~(given & exits.at_return); missing; missing &= missing - 1) {
        const Variable *parameter = function->parameters.items[__builtin_ctzll(missing)];
        lenient_warning_at(p, parameter->at, "parameter-usage", "the output '%s' %s", parameter->name->text,
                           parameter->is_modified ? "is not given a value on every path"
                                                  : "is never given a value");
    }
}
