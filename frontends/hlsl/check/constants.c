// Evaluates expressions at compile time, one scalar at a time.
#include "frontends/hlsl/check/check.h"
#include "frontends/hlsl/intrinsics/intrinsic.h"
#include "support/host_math.h"

#include <math.h>

enum { MAX_STEPS = 4096, HALF_DIGITS = 11, HALF_LEAST_EXPONENT = -13 };
#define HALF_MAX 65504.0

static double round_to_half(double value) {
    int exponent;
    frexp(value, &exponent);
    int scale = (exponent < HALF_LEAST_EXPONENT ? HALF_LEAST_EXPONENT : exponent) - HALF_DIGITS;
    double rounded = isfinite(value) ? ldexp(nearbyint(ldexp(value, -scale)), scale) : value;
    return fabs(rounded) > HALF_MAX ? copysign(INFINITY, value) : rounded;
}

static Constant real_constant(double value, Base base) {
    if (base == BASE_FLOAT16)
        return (Constant){.real = round_to_half(value)};
    return (Constant){.real = base_bits(base) == 64 ? value : (float)value};
}

static Constant integer_constant(uint64_t value, Base base) {
    uint32_t spare = 64 - base_bits(base);
    if (base == BASE_BOOL)
        return (Constant){.bits = value != 0};
    return (Constant){.bits = base_info[base].is_unsigned ? value << spare >> spare
                                                          : (uint64_t)((int64_t)(value << spare) >> spare)};
}

// As Direct3D converts: out of range saturates, and NaN is 0.
static uint64_t saturate_to_integer(double value, Base base) {
    bool is_unsigned = base_info[base].is_unsigned;
    uint32_t bits = base_bits(base) - !is_unsigned;
    uint64_t largest = UINT64_MAX >> (64 - bits);
    if (isnan(value) || (is_unsigned && value < 0))
        return 0;
    if (fabs(value) >= ldexp(1, (int)bits))
        return value > 0 ? largest : ~largest;
    return is_unsigned ? (uint64_t)value : (uint64_t)(int64_t)value;
}

Constant convert_constant(Constant value, Base from, Base to) {
    if (base_info[from].is_float && !base_info[to].is_float)
        return (Constant){.bits = to == BASE_BOOL ? value.real != 0 : saturate_to_integer(value.real, to)};
    if (!base_info[to].is_float)
        return integer_constant(value.bits, to);
    if (base_info[from].is_float)
        return real_constant(value.real, to);
    return real_constant(base_info[from].is_unsigned ? (double)value.bits : (double)(int64_t)value.bits, to);
}

static bool compare(TokenKind operation, bool is_less, bool is_equal, bool is_greater) {
    switch (operation) {
    case TOKEN_LESS: return is_less;
    case TOKEN_GREATER: return is_greater;
    case TOKEN_LESS_EQUAL: return is_less || is_equal;
    case TOKEN_GREATER_EQUAL: return is_greater || is_equal;
    case TOKEN_EQUAL: return is_equal;
    default: return !is_equal;
    }
}

static Constant combine_reals(TokenKind operation, Base base, double left, double right) {
    switch (operation) {
    case TOKEN_STAR: return real_constant(settle_nan(left * right, left, right), base);
    case TOKEN_SLASH: return real_constant(settle_nan(left / right, left, right), base);
    case TOKEN_PERCENT: return real_constant(settle_nan(fmod(left, right), left, right), base);
    case TOKEN_PLUS: return real_constant(settle_nan(left + right, left, right), base);
    case TOKEN_MINUS: return real_constant(settle_nan(left - right, left, right), base);
    default: return (Constant){.bits = compare(operation, left<right, left == right, left> right)};
    }
}

static uint64_t divide(bool wants_remainder, bool is_signed, uint64_t left, uint64_t right) {
    if (right == 0)
        return UINT64_MAX;
    if (!is_signed)
        return wants_remainder ? left % right : left / right;
    if (right == UINT64_MAX)
        return wants_remainder ? 0 : -left;
    return (uint64_t)(wants_remainder ? (int64_t)left % (int64_t)right : (int64_t)left / (int64_t)right);
}

static uint64_t combine_integers(TokenKind operation, Base base, uint64_t left, uint64_t right) {
    bool is_signed = !base_info[base].is_unsigned;
    uint64_t count = right & (base_bits(base) - 1);
    bool is_less = is_signed ? (int64_t)left < (int64_t)right : left < right;
    switch (operation) {
    case TOKEN_STAR: return left * right;
    case TOKEN_SLASH:
    case TOKEN_PERCENT: return divide(operation == TOKEN_PERCENT, is_signed, left, right);
    case TOKEN_PLUS: return left + right;
    case TOKEN_MINUS: return left - right;
    case TOKEN_SHIFT_LEFT: return left << count;
    case TOKEN_SHIFT_RIGHT: return is_signed ? (uint64_t)((int64_t)left >> count) : left >> count;
    case TOKEN_AND:
    case TOKEN_AMPERSAND: return left & right;
    case TOKEN_CARET: return left ^ right;
    case TOKEN_OR:
    case TOKEN_PIPE: return left | right;
    default: return compare(operation, is_less, left == right, !is_less && left != right);
    }
}

static bool evaluate(const Expr *expr, uint64_t index, Constant *result, uint32_t *steps);

static bool evaluate_as(Base base, const Expr *expr, uint64_t index, Constant *result, uint32_t *steps) {
    const Type *holder = leaf_holder(expr->type, index);
    if (!is_numeric(holder) || !evaluate(expr, index, result, steps))
        return false;
    *result = convert_constant(*result, holder->base, base);
    return true;
}

static bool evaluate_unary(const Expr *expr, uint64_t index, Constant *result, uint32_t *steps) {
    if (!evaluate(expr->left, index, result, steps))
        return false;
    if (has_float_base(expr->type))
        result->real = -result->real;
    else if (expr->operation == TOKEN_NOT)
        result->bits = !result->bits;
    else
        *result = integer_constant(expr->operation == TOKEN_MINUS ? -result->bits : ~result->bits,
                                   expr->type->base);
    return true;
}

static bool evaluate_binary(const Expr *expr, uint64_t index, Constant *result, uint32_t *steps) {
    Constant left, right;
    if (!evaluate(expr->left, index, &left, steps) || !evaluate(expr->right, index, &right, steps))
        return false;
    Base base = expr->left->type->base;
    *result = base_info[base].is_float
                  ? combine_reals(expr->operation, base, left.real, right.real)
                  : integer_constant(combine_integers(expr->operation, base, left.bits, right.bits),
                                     expr->type->base);
    return true;
}

static bool evaluate_intrinsic(const Expr *expr, uint64_t index, Constant *result, uint32_t *steps) {
    Constant operands[2] = {0};
    if (!expr->use->row->fold || (!has_float_base(expr->type) && base_info[expr->type->base].rank_bits == 64))
        return false;
    for (uint32_t i = 0; i < expr->arguments.count; i++)
        if (!evaluate_as(BASE_DOUBLE, expr->arguments.items[i], index, &operands[i], steps))
            return false;
    double x = operands[0].real, y = operands[1].real;
    *result = convert_constant((Constant){.real = settle_nan(expr->use->row->fold(x, y), x, y)}, BASE_DOUBLE,
                               expr->type->base);
    return true;
}

static bool evaluate_part(const Expr *expr, uint64_t index, Constant *result, uint32_t *steps) {
    if (!is_numeric(expr->left->type) && !is_aggregate(expr->left->type))
        return false;
    if (expr->kind == EXPR_INDEX) {
        Constant position;
        if (!evaluate(expr->right, 0, &position, steps) || position.bits > MAX_LEAVES)
            return false;
        index += position.bits * leaf_count(expr->type);
    } else {
        index += expr->variable->first_leaf;
    }
    bool is_bit_field = expr->kind == EXPR_MEMBER && expr->variable->bit_width;
    return !is_bit_field && index < leaf_count(expr->left->type) &&
           evaluate(expr->left, index, result, steps);
}

static bool evaluate_composition(const Expr *expr, uint64_t index, Constant *result, uint32_t *steps) {
    Base base = leaf_holder(expr->type, index)->base;
    uint32_t which = 0;
    for (uint32_t count = expr->arguments.count; count > 1; count -= count / 2)
        which += expr->first_leaves[which + count / 2] <= index ? count / 2 : 0;
    return evaluate_as(base, expr->arguments.items[which], index - (which ? expr->first_leaves[which] : 0),
                       result, steps);
}

static bool has_fixed_value(const Variable *variable) {
    return variable->qualifiers & QUALIFIER_CONST && variable->initializer &&
           !is_unknown(variable->initializer->type) &&
           (variable->storage == STORAGE_LOCAL || variable->storage == STORAGE_STATIC) &&
           !find_attribute(variable->attributes, ATTRIBUTE_VK_CONSTANT_ID);
}

static bool evaluate(const Expr *expr, uint64_t index, Constant *result, uint32_t *steps) {
    if (++*steps > MAX_STEPS)
        return false;
    switch (expr->kind) {
    case EXPR_CONSTANT: *result = expr->constant; return true;
    case EXPR_VARIABLE:
        return has_fixed_value(expr->variable) && evaluate(expr->variable->initializer, index, result, steps);
    case EXPR_MEMBER:
    case EXPR_INDEX: return evaluate_part(expr, index, result, steps);
    case EXPR_SWIZZLE: return evaluate(expr->left, expr->components[index], result, steps);
    case EXPR_CONVERT:
        return evaluate_as(expr->type->base, expr->left,
                           converted_component(expr->left->type, expr->type, (uint32_t)index), result, steps);
    case EXPR_SPLAT: return evaluate_as(leaf_holder(expr->type, index)->base, expr->left, 0, result, steps);
    case EXPR_COMPOSE: return evaluate_composition(expr, index, result, steps);
    case EXPR_UNARY: return evaluate_unary(expr, index, result, steps);
    case EXPR_BINARY: return evaluate_binary(expr, index, result, steps);
    case EXPR_INTRINSIC: return evaluate_intrinsic(expr, index, result, steps);
    case EXPR_CONDITIONAL:
    case EXPR_SELECT: {
        Constant condition, unused;
        if (!evaluate(expr->left, expr->kind == EXPR_SELECT ? index : 0, &condition, steps))
            return false;
        // A selection evaluates both sides, so the other may not be dropped if it has effects.
        return (expr->kind == EXPR_CONDITIONAL ||
                evaluate(condition.bits ? expr->third : expr->right, index, &unused, steps)) &&
               evaluate(condition.bits ? expr->right : expr->third, index, result, steps);
    }
    default: return false;
    }
}

bool evaluate_leaf(const Expr *expr, uint64_t index, Constant *result) {
    uint32_t steps = 0;
    return evaluate(expr, index, result, &steps);
}

static bool is_composite_or_constant(const Expr *operand) {
    return !operand || operand->kind == EXPR_CONSTANT ||
           (operand->type->kind != TYPE_SCALAR && operand->type->kind != TYPE_ENUM);
}

// Scalar operands were folded when they were made, so one that is not a constant settles the matter.
Expr *fold(Parser *p, Expr *expr) {
    Constant value;
    if ((expr->type->kind != TYPE_SCALAR && expr->type->kind != TYPE_ENUM) ||
        !is_composite_or_constant(expr->left))
        return expr;
    // One component of float2(1, next()) is known, but the call must still happen.
    bool may_drop_effects =
        expr->left && expr->left->kind != EXPR_CONSTANT && root_of(expr->left)->kind != EXPR_VARIABLE;
    for (uint32_t i = 0; may_drop_effects && i < leaf_count(root_of(expr->left)->type); i++)
        if (!evaluate_leaf(root_of(expr->left), i, &value))
            return expr;
    return evaluate_leaf(expr, 0, &value) ? constant_expr(p, expr->at, expr->type->plain, value) : expr;
}

bool integer_value(Parser *p, Expr *expr, const char *what, int64_t *value) {
    Constant constant;
    if (is_unknown(expr->type))
        return false;
    if (!is_numeric(expr->type) || components_of(expr->type) != 1 || has_float_base(expr->type) ||
        !evaluate_leaf(expr, 0, &constant)) {
        error_at(p, expr->at, "%s must be a constant integer", what);
        return false;
    }
    *value = (int64_t)constant.bits;
    return true;
}

const char *string_of(const Expr *expr) {
    if (expr->kind == EXPR_VARIABLE && expr->variable->initializer)
        expr = expr->variable->initializer;
    return expr->kind == EXPR_STRING ? expr->string : NULL;
}
