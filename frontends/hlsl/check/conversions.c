// Which types convert to which, at what cost in overload resolution, and the nodes that do it.
#include "frontends/hlsl/check/check.h"
#include "frontends/hlsl/intrinsics/intrinsic.h"

bool shape_converts(const Type *from, const Type *to) {
    uint32_t from_count = components_of(from), to_count = components_of(to);
    if (from_count == 1 || to_count == 1)
        return true;
    if (from->kind == to->kind)
        return to->rows <= from->rows && to->columns <= from->columns;
    const Type *matrix = from->kind == TYPE_MATRIX ? from : to;
    return from_count == to_count || ((matrix->rows == 1 || matrix->columns == 1) && to_count < from_count);
}

const Type *common_shape(const Type *left, const Type *right) {
    if (left->kind != right->kind && components_of(left) == 1 && components_of(right) == 1)
        return left;
    const Type *larger = components_of(left) >= components_of(right) ? left : right,
               *smaller = larger == left ? right : left;
    return shape_converts(smaller, larger) ? larger : shape_converts(larger, smaller) ? smaller : NULL;
}

static bool leaves_convert(const Type *from, const Type *to, bool must_be_same) {
    uint64_t count = leaf_count(to);
    if (leaf_count(from) < count)
        return false;
    bool has_spirv_types = contains_spirv_types(from) || contains_spirv_types(to);
    if (count > MAX_FLATTENED_LEAVES ||
        (!must_be_same && !contains_objects(from) && !contains_objects(to) && !has_spirv_types))
        return true;
    for (uint64_t i = 0; i < count; i++) {
        const Type *source = leaf_holder(from, i), *target = leaf_holder(to, i);
        if (is_numeric(source) && is_numeric(target) ? must_be_same && source->base != target->base
                                                     : source->plain != target->plain)
            return false;
    }
    return true;
}

static bool is_same_array(const Type *from, const Type *to) {
    return from->kind == TYPE_ARRAY && to->kind == TYPE_ARRAY && (!to->length || !from->length) &&
           from->element->plain == to->element->plain;
}

static bool aggregate_converts(Parser *p, const Type *from, const Type *to) {
    if (!is_aggregate(from) || !is_aggregate(to) || leaf_count(from) != leaf_count(to))
        return false;
    bool are_anonymous = from->record && to->record && !from->record->name && !to->record->name;
    return (p->language->version < HLSL_2021 || are_anonymous ||
            (from->kind == TYPE_ARRAY && is_numeric(innermost_element(from)) && to->kind == TYPE_ARRAY)) &&
           leaves_convert(from, to, true);
}

bool converts_implicitly(Parser *p, const Type *from, const Type *to) {
    if (from->plain == to->plain || is_unknown(from) || is_unknown(to))
        return true;
    if (is_numeric(from) && is_numeric(to))
        return to->kind != TYPE_ENUM && !(from->kind == TYPE_ENUM && from->record->is_scoped) &&
               shape_converts(from, to);
    if (is_object(from, OBJECT_HEAP_ELEMENT))
        return is_resource(to) && is_object(to, OBJECT_SAMPLER) == (from->length != 0);
    if (is_constant_buffer(from))
        return converts_implicitly(p, from->element, to);
    complete_type(p, from);
    complete_type(p, to);
    return derives_from(from, to) || is_same_array(from, to) || aggregate_converts(p, from, to) ||
           find_conversion_operator(p, from, to);
}

// dxc's ranking. The costs of a call's arguments are summed, and each kind outweighs all before it.
enum {
    COST_BITS = 7,
    COST_SPLAT = 0,
    COST_NARROWING = 1,
    COST_PROMOTION = 2,
    COST_SIGN_LOST = 3,
    COST_SIGN_GAINED = 4,
    COST_CAST_DOWN = 5,
    COST_CAST_UP = 6,
    COST_TRUNCATION = 7,
};

static uint64_t cost_of(uint32_t kind) {
    return (uint64_t)2 << kind * COST_BITS;
}

static bool is_promotion(Base wide, Base narrow) {
    const BaseInfo *to = &base_info[wide], *from = &base_info[narrow];
    if (!from->rank_bits || to->is_float != from->is_float || to->is_minimum)
        return false;
    if (to->is_float)
        return wide > narrow;
    return to->rank_bits > from->rank_bits && (!from->is_minimum || from->is_unsigned == to->is_unsigned);
}

// The cost of going between the common base and one side's. `step` is 0 for the target, 1 for the source.
static uint64_t step_cost(Base left, Base right, uint32_t step) {
    const BaseInfo *first = &base_info[left], *second = &base_info[right];
    bool is_same_class = first->is_float == second->is_float && left != BASE_BOOL && right != BASE_BOOL &&
                         !first->is_minimum && !second->is_minimum;
    if (left == right || (is_same_class && (first->is_literal || second->is_literal)))
        return 0;
    if (is_promotion(left, right))
        return cost_of(COST_NARROWING + step);
    bool differs_in_sign = is_same_class && !first->is_float && first->rank_bits == second->rank_bits;
    return cost_of((differs_in_sign ? COST_SIGN_LOST : COST_CAST_DOWN) + step);
}

// An enum is equally far from all numbers, where dxc calls the choice ambiguous. Kiln takes its own base.
static uint64_t base_cost(const Type *from, Base to) {
    if (from->kind == TYPE_ENUM)
        return cost_of(COST_CAST_UP) + (to == BASE_BOOL ? cost_of(COST_CAST_DOWN) : to != from->base);
    Base common = common_base(from->base, to);
    return step_cost(to, common, 0) + step_cost(common, from->base, 1);
}

static uint32_t inheritance_distance(const Type *derived, const Type *base) {
    return derived == base ? 0 : 1 + inheritance_distance(derived->record->fields.items[0]->type, base);
}

uint64_t conversion_cost(const Type *from, const Type *to) {
    if (from->plain == to->plain)
        return is_spelled_otherwise(from, to);
    if (derives_from(from, to))
        return inheritance_distance(from, to) * cost_of(COST_CAST_DOWN);
    if (!is_numeric(from) || !is_numeric(to))
        return is_same_array(from, to) || from->kind == TYPE_OBJECT ? 1 : cost_of(COST_CAST_UP);
    uint64_t cost = base_cost(from, to->base);
    if (components_of(from) != components_of(to))
        cost += cost_of(components_of(from) < components_of(to) ? COST_SPLAT : COST_TRUNCATION);
    return cost + (from->base == to->base && is_spelled_otherwise(from, to));
}

// Gives a concrete base to the literals that an expression such as `c ? 1 : 2` is made of.
static void retype_literals(Parser *p, Expr *expr, Base literal, Base base) {
    if (!expr || !is_numeric(expr->type) || expr->type->base != literal)
        return;
    expr->type = with_base(p->types, expr->type, base);
    if (expr->kind == EXPR_CONSTANT)
        expr->constant = convert_constant(expr->constant, literal, base);
    if (expr->kind == EXPR_INTRINSIC) {
        vec_each(argument, &expr->arguments)
            retype_literals(p, *argument, literal, base);
    }
    if (expr->kind != EXPR_COMMA)
        retype_literals(p, expr->left, literal, base);
    if (expr->kind != EXPR_INDEX)
        retype_literals(p, expr->right, literal, base);
    retype_literals(p, expr->third, literal, base);
}

static bool is_known(const Expr *expr) {
    Constant value;
    for (uint32_t i = 0; i < components_of(expr->type); i++)
        if (!evaluate_leaf(expr, i, &value))
            return false;
    return true;
}

static void adapt_literals(Parser *p, Expr *expr, Base wanted) {
    Base literal = expr->type->base;
    if (!base_info[literal].is_literal || base_info[wanted].is_literal || is_known(expr))
        return;
    bool is_same_class = base_info[literal].is_float == base_info[wanted].is_float && wanted != BASE_BOOL;
    // Literal integers are signed, whatever they end up as.
    if (is_same_class && base_info[wanted].is_unsigned)
        wanted = base_bits(wanted) == 64 ? BASE_INT64 : BASE_INT;
    retype_literals(p, expr, literal, is_same_class ? wanted : settled_base(literal));
}

Expr *convert_quietly(Parser *p, Expr *expr, const Type *to) {
    if (expr->type->plain == to->plain)
        return expr;
    adapt_literals(p, expr, to->base);
    if (expr->type->plain == to->plain)
        return expr;
    if (expr->kind == EXPR_CONSTANT && to->kind != TYPE_SCALAR && to->kind != TYPE_ENUM)
        expr = convert_quietly(p, expr, hlsl_scalar(p->types, to->base));
    return fold(p, new_expr(p, EXPR_CONVERT, expr->at, to->plain, expr, NULL));
}

Expr *settle(Parser *p, Expr *expr) {
    if (!is_literal(expr->type))
        return expr;
    bool is_wide = expr->kind == EXPR_CONSTANT && !has_float_base(expr->type) &&
                   ((int64_t)expr->constant.bits > UINT32_MAX || (int64_t)expr->constant.bits < INT32_MIN);
    return convert_quietly(
        p, expr, with_base(p->types, expr->type, is_wide ? BASE_INT64 : settled_base(expr->type->base)));
}

Expr *unwrap(Parser *p, Expr *expr) {
    return is_constant_buffer(expr->type)
               ? new_expr(p, EXPR_CONTENT, expr->at, expr->type->element, expr, NULL)
               : expr;
}

static void warn_about_loss(Parser *p, const Expr *expr, const Type *to) {
    const Type *from = expr->type;
    if (components_of(to) < components_of(from))
        warning_at(p, expr->at, "conversion", "implicit truncation of vector type '%s' to '%s'",
                   spell(p, from), spell(p, to));
    else if (expr->kind == EXPR_CONSTANT && has_float_base(from) && !has_float_base(to) &&
             to->base != BASE_BOOL &&
             expr->constant.real != convert_constant(convert_constant(expr->constant, from->base, to->base),
                                                     to->base, BASE_DOUBLE)
                                        .real)
        (expr->at->kind == TOKEN_NUMBER ? warning_at : lenient_warning_at)(
            p, expr->at, "literal-conversion", "implicit conversion to '%s' changes the value %g",
            spell(p, to), expr->constant.real);
    else if (base_info[to->base].rank_bits &&
             base_info[to->base].rank_bits < base_info[from->base].rank_bits &&
             has_float_base(from) == has_float_base(to) && to->base != BASE_WIDE_HALF &&
             expr->kind != EXPR_CONSTANT)
        warning_at(p, expr->at, "conversion",
                   "conversion from larger type '%s' to smaller type '%s', possible loss of data",
                   spell(p, from), spell(p, to));
}

static Expr *recompose(Parser *p, Expr *expr, const Type *to) {
    if (!can_flatten(p, expr->at, leaf_count(expr->type)))
        return error_expr(p, expr->at);
    Expr *composed = new_expr(p, EXPR_COMPOSE, expr->at, to, NULL, NULL);
    vec_push(p->arena, &composed->arguments, settle(p, expr));
    add_operand_depth(p, composed, expr);
    return fold(p, composed);
}

Expr *convert(Parser *p, Expr *expr, const Type *to) {
    const Type *from = expr->type;
    if (is_unknown(from) || is_unknown(to))
        return error_expr(p, expr->at);
    if (from->plain == to->plain || is_same_array(from, to))
        return expr;
    if (!converts_implicitly(p, from, to))
        return reject(p, expr->at, "cannot implicitly convert from '%s' to '%s'", spell(p, from),
                      spell(p, to));
    if (is_numeric(from)) {
        warn_about_loss(p, expr, to);
        return convert_quietly(p, expr, to);
    }
    if (is_object(from, OBJECT_HEAP_ELEMENT))
        return new_expr(p, EXPR_HEAP, expr->at, to, expr->right, NULL);
    if (is_constant_buffer(from))
        return convert(p, unwrap(p, expr), to);
    if (derives_from(from, to))
        return base_expr(p, expr, to);
    Function *conversion = find_conversion_operator(p, from, to);
    if (conversion)
        return convert(p, finish_call(p, &(CallSite){.at = expr->at, .object = expr}, conversion), to);
    return recompose(p, expr, to);
}

// A cast that only drops components can still be assigned to.
static Expr *cast_number(Parser *p, Expr *expr, const Type *to) {
    if (expr->type->kind != TYPE_VECTOR || expr->type->base != to->base || to->kind > TYPE_VECTOR ||
        to->columns > expr->type->columns || is_long_vector(expr->type))
        return convert_quietly(p, expr, to);
    Expr *swizzle = new_expr(p, EXPR_SWIZZLE, expr->at, to, expr, NULL);
    for (uint32_t i = 0; i < to->columns; i++)
        swizzle->components[i] = (uint8_t)i;
    return fold(p, swizzle);
}

Expr *cast(Parser *p, const Token *at, Expr *expr, const Type *to) {
    if (to == &hlsl_void)
        return new_expr(p, EXPR_COMMA, at, to, expr, NULL);
    if (is_unknown(expr->type) || is_unknown(to) || !require_complete(p, at, to))
        return error_expr(p, at);
    if (expr->type->plain == to->plain)
        return expr;
    expr = unwrap(p, expr);
    const Type *from = expr->type;
    if (is_numeric(from) && is_numeric(to) && shape_converts(from, to))
        return cast_number(p, expr, to);
    if (converts_implicitly(p, from, to))
        return convert(p, expr, to);
    if (is_numeric(from) && is_buffer_pointer(to))
        return buffer_pointer_from(p, expr, to);
    if (is_numeric(from) && components_of(from) == 1 && is_aggregate(to) && total_elements(to))
        return new_expr(p, EXPR_SPLAT, at, to, expr->kind == EXPR_CONSTANT ? expr : settle(p, expr), NULL);
    if ((is_aggregate(from) || is_aggregate(to)) && from->kind > TYPE_VOID && total_elements(to) &&
        leaves_convert(from, to, false))
        return recompose(p, expr, to);
    return reject(p, at, "cannot convert from '%s' to '%s'", spell(p, from), spell(p, to));
}

Expr *to_condition(Parser *p, Expr *expr) {
    const Type *boolean = hlsl_scalar(p->types, BASE_BOOL);
    if (is_numeric(expr->type) && components_of(expr->type) > 1)
        return reject(p, expr->at, "a condition must be a scalar, not '%s'; any() and all() make one",
                      spell(p, expr->type));
    return convert(p, expr, boolean);
}
