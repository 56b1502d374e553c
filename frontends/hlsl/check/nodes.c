// Makes expression nodes, and decides which of them can be assigned to.
#include "frontends/hlsl/check/check.h"

void add_operand_depth(Parser *p, Expr *expr, const Expr *operand) {
    if (!operand || operand->depth < expr->depth)
        return;
    if (operand->depth < MAX_EXPRESSION_DEPTH)
        expr->depth = operand->depth + 1;
    else
        stop_at_limit(p, expr->at, "the expression is more than %d operators deep", MAX_EXPRESSION_DEPTH);
}

Expr *new_expr(Parser *p, ExprKind kind, const Token *at, const Type *type, Expr *left, Expr *right) {
    Expr *expr = arena_new(p->nodes, Expr);
    expr->kind = kind;
    expr->at = at;
    expr->type = type;
    expr->left = left;
    expr->right = right;
    add_operand_depth(p, expr, left);
    add_operand_depth(p, expr, right);
    return expr;
}

Expr *error_expr(Parser *p, const Token *at) {
    return new_expr(p, EXPR_ERROR, at, &error_type, NULL, NULL);
}

Expr *constant_expr(Parser *p, const Token *at, const Type *type, Constant value) {
    Expr *expr = new_expr(p, EXPR_CONSTANT, at, type, NULL, NULL);
    expr->constant = value;
    return expr;
}

Expr *integer_expr(Parser *p, const Token *at, Base base, uint64_t value) {
    return constant_expr(p, at, hlsl_scalar(p->types, base), (Constant){.bits = value});
}

const Expr *root_of(const Expr *expr) {
    while (expr->kind == EXPR_MEMBER || expr->kind == EXPR_SWIZZLE || expr->kind == EXPR_INDEX)
        expr = expr->left;
    return expr;
}

static bool repeats_component(const Expr *swizzle) {
    uint32_t seen = 0;
    for (uint32_t i = 0; i < swizzle->type->columns; i++) {
        if (seen & 1u << swizzle->components[i])
            return true;
        seen |= 1u << swizzle->components[i];
    }
    return false;
}

// NULL if it can be assigned to.
static const char *why_unassignable(const Expr *expr) {
    switch (expr->kind) {
    case EXPR_ERROR:
    case EXPR_POINTEE:
    case EXPR_THIS: return NULL;
    case EXPR_VARIABLE:
        if (expr->variable->qualifiers & QUALIFIER_CONST)
            return "it is const";
        return expr->variable->storage == STORAGE_UNIFORM && !expr->variable->is_writable_uniform
                   ? "a global that is not static is set by the host"
                   : NULL;
    case EXPR_MEMBER:
        return expr->variable->qualifiers & QUALIFIER_CONST ? "it is const" : why_unassignable(expr->left);
    case EXPR_SWIZZLE:
        return repeats_component(expr) ? "the swizzle repeats a component" : why_unassignable(expr->left);
    case EXPR_INDEX:
        return is_patch(expr->left->type) ? "a patch is read-only" : why_unassignable(expr->left);
    case EXPR_ELEMENT:
        return expr->left->type->object->flags & OBJECT_WRITABLE ? NULL
               : is_resource(expr->left->type)                   ? "the resource is read-only"
                                                                 : "the record is read-only";
    case EXPR_CONTENT: return "a constant buffer is read-only";
    case EXPR_CONSTANT: return "it is a constant";
    case EXPR_ASSIGN:
    case EXPR_UPDATE: return expr->gives_old_value ? "it is a temporary value" : NULL;
    default: return "it is a temporary value";
    }
}

bool is_assignable(const Expr *expr) {
    return !why_unassignable(expr);
}

bool is_builtin_input(const Expr *expr) {
    expr = root_of(expr);
    return expr->kind == EXPR_VARIABLE &&
           find_attribute(expr->variable->attributes, ATTRIBUTE_VK_EXT_BUILTIN_INPUT);
}

void note_reference(const Expr *expr) {
    for (expr = root_of(expr); expr->kind == EXPR_VARIABLE && !expr->variable->needs_reference;) {
        Variable *variable = expr->variable;
        variable->needs_reference = true;
        expr = variable->initializer ? root_of(variable->initializer) : expr;
    }
}

void note_modification(Parser *p, const Expr *expr) {
    const Expr *root = root_of(expr);
    if (root->kind == EXPR_THIS)
        p->at.function->changes_object = true;
    if (root->kind == EXPR_VARIABLE)
        root->variable->is_modified = true;
}

bool require_assignable(Parser *p, Expr *expr) {
    const char *reason = why_unassignable(expr);
    if (reason && !is_unknown(expr->type))
        error_at(p, expr->at, "cannot assign to this: %s", reason);
    else if (root_of(expr)->kind == EXPR_THIS && p->at.function->is_const)
        error_at(p, expr->at, "a const method cannot assign to its object");
    note_modification(p, expr);
    return !reason;
}

// Reaches the heap's elements among the things that a value can be made of.
static void make_coherent(Expr *value, bool is_global) {
    if (!value || value->is_coherent || (value->is_reorder_coherent && !is_global) ||
        !contains_objects(value->type))
        return;
    value->is_coherent = is_global;
    value->is_reorder_coherent = !is_global;
    if (value->kind == EXPR_VARIABLE && value->variable->storage != STORAGE_PARAMETER)
        make_coherent(value->variable->initializer, is_global);
    if (value->kind == EXPR_COMPOSE)
        vec_each(argument, &value->arguments)
            make_coherent(*argument, is_global);
    make_coherent(value->left, is_global);
    make_coherent(value->right, is_global);
    make_coherent(value->third, is_global);
}

Expr *with_coherence_of(const Variable *target, Expr *value) {
    if (target->qualifiers & (QUALIFIER_GLOBALLYCOHERENT | QUALIFIER_REORDERCOHERENT))
        make_coherent(value, target->qualifiers & QUALIFIER_GLOBALLYCOHERENT);
    return value;
}
