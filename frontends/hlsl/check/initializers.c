// Constructors and lists in braces, which both see their arguments as one row of leaves.
#include "frontends/hlsl/check/check.h"

static void flatten_list(Parser *p, Expr *list, ExprVec *flat) {
    vec_each(item, &list->arguments) {
        if ((*item)->kind == EXPR_LIST)
            flatten_list(p, *item, flat);
        else
            vec_push(p->arena, flat, *item);
    }
}

// The innermost member that holds the leaf `index`, or NULL.
static const Variable *member_holding(const Type *type, uint64_t index) {
    type = innermost_element(type);
    if (type->kind != TYPE_STRUCT)
        return NULL;
    index %= leaf_count(type);
    Variable *const *field = &vec_last(&type->record->fields);
    while ((*field)->first_leaf > index)
        field--;
    const Variable *inner = member_holding((*field)->type, index - (*field)->first_leaf);
    return inner ? inner : *field;
}

// Fits an argument to the leaves of `type` from `position` on.
static Expr *fit_argument(Parser *p, Expr *argument, const Type *type, uint64_t position) {
    const Type *target = leaf_holder(type, position);
    if (is_numeric(argument->type) && is_numeric(target) && (is_numeric(type) || is_literal(argument->type)))
        return convert_quietly(p, argument, with_base(p->types, argument->type, target->base));
    if (!is_aggregate(argument->type) && (!is_numeric(target) || !is_numeric(argument->type)))
        return convert(p, argument, target);
    if (!contains_objects(type) && !contains_objects(argument->type) && !contains_spirv_types(type) &&
        !contains_spirv_types(argument->type))
        return argument;
    for (uint64_t i = 0; i < leaf_count(argument->type); i++) {
        const Type *from = leaf_holder(argument->type, i), *to = leaf_holder(type, position + i);
        if (!(is_numeric(from) && is_numeric(to)) && from->plain != to->plain)
            return reject(p, argument->at, "cannot convert from '%s' to '%s'", spell(p, from), spell(p, to));
    }
    return argument;
}

// Gives false if an argument is erroneous.
static bool count_leaves(Parser *p, ExprVec *arguments, const Type *type, uint64_t *count) {
    vec_each(argument, arguments) {
        if (!contains_objects(type))
            *argument = unwrap(p, *argument);
        if (is_unknown((*argument)->type) || !require_complete(p, (*argument)->at, (*argument)->type))
            return false;
        *count += leaf_count((*argument)->type);
    }
    return true;
}

bool can_flatten(Parser *p, const Token *at, uint64_t leaves) {
    if (leaves > MAX_FLATTENED_LEAVES)
        error_at(p, at, "a list or a cast can flatten at most %d components", MAX_FLATTENED_LEAVES);
    return leaves <= MAX_FLATTENED_LEAVES;
}

static Expr *compose(Parser *p, const Token *at, const Type *type, ExprVec arguments, uint64_t count) {
    if (count != leaf_count(type))
        return reject(p, at, "too %s elements for '%s': expected %llu, have %llu",
                      count < leaf_count(type) ? "few" : "many", spell(p, type),
                      (unsigned long long)leaf_count(type), (unsigned long long)count);
    if (!can_flatten(p, at, count))
        return error_expr(p, at);
    Expr *composed = new_expr(p, EXPR_COMPOSE, at, type, NULL, NULL);
    uint32_t position = 0, *first_leaves = arena_array(p->arena, uint32_t, arguments.count);
    composed->first_leaves = first_leaves;
    vec_each(argument, &arguments) {
        uint64_t leaves = leaf_count((*argument)->type);
        if (leaves)
            *argument = fit_argument(p, *argument, type, position);
        if (is_unknown((*argument)->type))
            return *argument;
        const Variable *member =
            leaves && contains_objects((*argument)->type) ? member_holding(type, position) : NULL;
        if (member)
            with_coherence_of(member, *argument);
        add_operand_depth(p, composed, *argument);
        *first_leaves++ = position;
        position += leaves;
    }
    if (arguments.count == 1 && arguments.items[0]->type->plain == type->plain)
        return arguments.items[0];
    composed->arguments = arguments;
    return fold(p, composed);
}

Expr *construct(Parser *p, const Token *at, const Type *type, ExprVec arguments) {
    uint64_t count = 0;
    if (is_unknown(type) || !count_leaves(p, &arguments, type, &count))
        return error_expr(p, at);
    bool is_scalar = type->kind == TYPE_SCALAR || type->kind == TYPE_ENUM;
    if (arguments.count == 1 && (is_scalar || !is_numeric(type)))
        return cast(p, at, arguments.items[0], type);
    if (!arguments.count && (is_object(type, OBJECT_RAY_QUERY) || is_object(type, OBJECT_HIT)))
        return new_expr(p, EXPR_NEW_QUERY, at, type, NULL, NULL);
    if (!is_numeric(type))
        return reject(p, at, "'%s' has no constructor; only numeric types do", spell(p, type));
    return compose(p, at, type->plain, arguments, count);
}

Expr *initialize(Parser *p, const Type **type, Expr *initializer) {
    bool is_unsized = (*type)->kind == TYPE_ARRAY && !(*type)->length;
    if (initializer->kind != EXPR_LIST) {
        if (is_unsized && initializer->type->kind == TYPE_ARRAY)
            *type = hlsl_array(p->types, (*type)->element, initializer->type->length);
        return convert(p, initializer, *type);
    }
    ExprVec arguments = {0};
    uint64_t count = 0;
    flatten_list(p, initializer, &arguments);
    if (is_unknown(*type) || !count_leaves(p, &arguments, *type, &count)) {
        *type = is_unsized ? &error_type : *type;
        return error_expr(p, initializer->at);
    }
    uint64_t stride = is_unsized ? leaf_count((*type)->element) : 0;
    if (stride && count && count <= MAX_LEAVES)
        *type = hlsl_array(p->types, (*type)->element, (uint32_t)((count + stride - 1) / stride));
    return compose(p, initializer->at, *type, arguments, count);
}
