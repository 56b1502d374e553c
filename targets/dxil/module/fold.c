// The builder's arithmetic: folds constants and identities, and otherwise appends the instruction.
#include "support/host_math.h"
#include "targets/dxil/module/builder.h"

#include <math.h>

enum { MOST_NARROWED_LEVELS = 5 };

static bool is_number(const DxValue *value) {
    return value->kind == DX_SCALAR;
}

static bool is_real(const DxValue *value, double wanted) {
    return is_number(value) && dx_real_value(value) == wanted;
}

static uint64_t fold_integers(uint32_t operation, const DxValue *left, const DxValue *right) {
    uint64_t a = left->bits, b = right->bits, shift = b & (left->type->size - 1);
    int64_t signed_a = dx_signed_value(left), signed_b = dx_signed_value(right);
    switch (operation) {
    case DX_ADD: return a + b;
    case DX_SUB: return a - b;
    case DX_MUL: return a * b;
    case DX_UDIV: return a / b;
    case DX_UREM: return a % b;
    case DX_SDIV: return signed_b == -1 ? -a : (uint64_t)(signed_a / signed_b);
    case DX_SREM: return signed_b == -1 ? 0 : signed_a % signed_b;
    case DX_SHL: return a << shift;
    case DX_LSHR: return a >> shift;
    case DX_ASHR: return signed_a >> shift;
    case DX_AND: return a & b;
    case DX_OR: return a | b;
    default: return a ^ b;
    }
}

static bool is_commutative(uint32_t operation) {
    return operation == DX_ADD || operation == DX_MUL || operation >= DX_AND;
}

static bool is_by_constant(const DxValue *value, uint32_t operation) {
    return value->kind == DX_BINARY && value->bits == operation && is_number(value->operands[1]);
}

static DxValue *simplify_integers(DxBuilder *builder, uint32_t operation, DxValue *left, DxValue *right) {
    DxModule *module = builder->module;
    DxType *type = left->type;
    if (left == right && (operation == DX_AND || operation == DX_OR))
        return left;
    if (left == right && (operation == DX_SUB || operation == DX_XOR))
        return dx_zero(module, type);
    if (!is_number(right))
        return is_number(left) && !left->bits && operation >= DX_SHL ? left : NULL;
    uint64_t number = right->bits;
    bool is_all_ones = dx_signed_value(right) == -1, is_power_of_two = number && !(number & (number - 1));
    if (!number && operation >= DX_UDIV && operation <= DX_SREM)
        return dx_scalar(module, type, UINT64_MAX);
    if (is_number(left))
        return dx_scalar(module, type, fold_integers(operation, left, right));
    if (!number)
        return operation == DX_MUL || operation == DX_AND ? right : left;
    if (is_all_ones && (operation == DX_AND || operation == DX_OR))
        return operation == DX_AND ? left : right;
    if (is_power_of_two && (operation == DX_MUL || operation == DX_UDIV))
        return dx_binary_by(builder, operation == DX_MUL ? DX_SHL : DX_LSHR, left, __builtin_ctzll(number));
    if (is_power_of_two && operation == DX_UREM)
        return dx_binary_by(builder, DX_AND, left, number - 1);
    if (operation == DX_SUB)
        return dx_binary_by(builder, DX_ADD, left, -number);
    if (is_commutative(operation) && is_by_constant(left, operation))
        return dx_binary_by(builder, operation, left->operands[0],
                            fold_integers(operation, left->operands[1], right));
    return NULL;
}

static double fold_reals(uint32_t operation, double a, double b) {
    switch (operation) {
    case DX_ADD: return a + b;
    case DX_SUB: return a - b;
    case DX_MUL: return a * b;
    case DX_SDIV: return a / b;
    default: return fmod(a, b);
    }
}

static DxValue *negated(const DxValue *value) {
    bool is_negation =
        value->kind == DX_BINARY && value->bits == DX_SUB && value->is_fast && is_real(value->operands[0], 0);
    return is_negation ? value->operands[1] : NULL;
}

static DxValue *simplify_reals(DxBuilder *builder, uint32_t operation, DxValue *left, DxValue *right) {
    DxModule *module = builder->module;
    DxType *type = left->type;
    if (is_number(left) && is_number(right)) {
        double a = dx_real_value(left), b = dx_real_value(right);
        return dx_real(module, type, settle_nan(fold_reals(operation, a, b), a, b));
    }
    if (!builder->is_fast)
        return NULL;
    // These give NaN for infinity, which `fast` would let a driver forget.
    if (operation == DX_MUL ? is_real(right, 0)
                            : left == right && (operation == DX_SUB || operation == DX_SDIV)) {
        builder->is_fast = false;
        DxValue *strict = dx_binary(builder, operation, left, right);
        builder->is_fast = true;
        return strict;
    }
    if (operation <= DX_SUB && negated(right))
        return dx_binary(builder, operation == DX_ADD ? DX_SUB : DX_ADD, left, negated(right));
    if (operation == DX_ADD && negated(left))
        return dx_binary(builder, DX_SUB, right, negated(left));
    if (!is_number(right))
        return NULL;
    double number = dx_real_value(right);
    if ((operation <= DX_SUB && number == 0) ||
        ((operation == DX_MUL || operation == DX_SDIV) && number == 1))
        return left;
    if (operation == DX_SUB)
        return dx_binary(builder, DX_ADD, left, dx_real(module, type, -number));
    if (is_commutative(operation) && is_by_constant(left, operation) && left->is_fast &&
        !builder->keeps_order) {
        DxValue *merged = dx_binary(builder, operation, left->operands[1], right);
        if (type->size > 16 && isnormal((float)dx_real_value(merged)))
            return dx_binary(builder, operation, left->operands[0], merged);
    }
    return NULL;
}

static DxValue *widen_bool(DxBuilder *builder, DxValue *value, bool is_signed) {
    return dx_resize(builder, value, builder->module->i32, is_signed);
}

DxValue *dx_binary(DxBuilder *builder, uint32_t operation, DxValue *left, DxValue *right) {
    if (left->type == builder->module->i1 && operation < DX_AND) {
        bool is_signed = operation == DX_SDIV || operation == DX_SREM || operation == DX_ASHR;
        DxValue *first = widen_bool(builder, left, is_signed),
                *second = widen_bool(builder, right, is_signed);
        return dx_cast(builder, DX_TRUNC, dx_binary(builder, operation, first, second), left->type);
    }
    if (is_commutative(operation) && is_number(left) && !is_number(right))
        return dx_binary(builder, operation, right, left);
    DxValue *simpler = left->type->kind == DX_FLOAT ? simplify_reals(builder, operation, left, right)
                                                    : simplify_integers(builder, operation, left, right);
    return simpler ? simpler
                   : dx_compute(builder, DX_BINARY, left->type, operation, DX_LIST(DxValue *, left, right));
}

DxValue *dx_binary_by(DxBuilder *builder, uint32_t operation, DxValue *left, uint64_t right) {
    return dx_binary(builder, operation, left, dx_scalar(builder->module, left->type, right));
}

// A float predicate is the set of the outcomes that satisfy it.
enum { EQUAL = LLVMRealOEQ, GREATER = LLVMRealOGT, LESS = LLVMRealOLT, UNORDERED = LLVMRealUNO };

static bool fold_comparison(uint32_t predicate, const DxValue *left, const DxValue *right) {
    if (left->type->kind == DX_FLOAT) {
        double a = dx_real_value(left), b = dx_real_value(right);
        return predicate & (a == b ? EQUAL : a > b ? GREATER : a < b ? LESS : UNORDERED);
    }
    static const uint8_t outcomes[] = {EQUAL,   GREATER | LESS,  GREATER, GREATER | EQUAL, LESS, LESS | EQUAL,
                                       GREATER, GREATER | EQUAL, LESS,    LESS | EQUAL};
    bool is_less =
        predicate >= LLVMIntSGT ? dx_signed_value(left) < dx_signed_value(right) : left->bits < right->bits;
    return outcomes[predicate - LLVMIntEQ] & (left == right ? EQUAL : is_less ? LESS : GREATER);
}

static DxValue *compare_bools(DxBuilder *builder, uint32_t predicate, DxValue *left, DxValue *right) {
    if (predicate == LLVMIntEQ || predicate == LLVMIntNE)
        return dx_binary_by(builder, DX_XOR, dx_binary(builder, DX_XOR, left, right), predicate == LLVMIntEQ);
    DxValue *first = widen_bool(builder, left, predicate >= LLVMIntSGT);
    return dx_compare(builder, predicate, first, widen_bool(builder, right, predicate >= LLVMIntSGT));
}

DxValue *dx_compare(DxBuilder *builder, uint32_t predicate, DxValue *left, DxValue *right) {
    DxModule *module = builder->module;
    if (is_number(left) && is_number(right))
        return dx_bool(module, fold_comparison(predicate, left, right));
    if (left->type == module->i1)
        return compare_bools(builder, predicate, left, right);
    bool is_widened_bool =
        left->kind == DX_CAST && left->bits == DX_ZEXT && left->operands[0]->type == module->i1;
    if (predicate == LLVMIntNE && is_widened_bool && is_number(right) && !right->bits)
        return left->operands[0];
    return dx_compute(builder, DX_COMPARE, module->i1, predicate, DX_LIST(DxValue *, left, right));
}

static uint64_t saturate_to_integer(double value, uint32_t bits, bool is_signed) {
    uint64_t most = UINT64_MAX >> (64 - bits + is_signed);
    double limit = ldexp(1, (int)(bits - is_signed));
    if (value >= limit)
        return most;
    if (is_signed && value < 0)
        return value <= -limit ? ~most : (uint64_t)(int64_t)value;
    return value > 0 ? (uint64_t)value : 0;
}

static DxValue *fold_cast(DxModule *module, uint32_t operation, const DxValue *value, DxType *type) {
    switch (operation) {
    case DX_SEXT: return dx_scalar(module, type, dx_signed_value(value));
    case DX_FPTOUI:
    case DX_FPTOSI:
        return dx_scalar(module, type,
                         saturate_to_integer(dx_real_value(value), type->size, operation == DX_FPTOSI));
    case DX_UITOFP: return dx_real(module, type, type->size == 32 ? (float)value->bits : (double)value->bits);
    case DX_SITOFP: {
        int64_t number = dx_signed_value(value);
        return dx_real(module, type, type->size == 32 ? (float)number : (double)number);
    }
    case DX_FPTRUNC:
    case DX_FPEXT: return dx_real(module, type, dx_real_value(value));
    default: return dx_scalar(module, type, value->bits);
    }
}

// Whether `outer` gives back what `inner` started from, provided that the types match.
static bool undoes(uint32_t outer, uint32_t inner) {
    return (outer == DX_BITCAST && inner == DX_BITCAST) || (outer == DX_FPTRUNC && inner == DX_FPEXT) ||
           (outer == DX_TRUNC && (inner == DX_ZEXT || inner == DX_SEXT));
}

// The low bits of a sum or product need only those of its operands. Kernels compute indices in 64 bits.
static DxValue *narrow(DxBuilder *builder, DxValue *value, DxType *type) {
    if (value->kind == DX_CAST && value->bits <= DX_SEXT)
        return dx_resize(builder, value->operands[0], type, value->bits == DX_SEXT);
    if (value->kind != DX_BINARY || type != builder->module->i32)
        return NULL;
    bool is_short_shift = is_by_constant(value, DX_SHL) && value->operands[1]->bits < type->size;
    if (value->bits > DX_MUL && value->bits < DX_AND && !is_short_shift)
        return NULL;
    if (builder->narrowing_depth == MOST_NARROWED_LEVELS)
        return NULL;
    builder->narrowing_depth++;
    DxValue *left = dx_cast(builder, DX_TRUNC, value->operands[0], type);
    DxValue *right = dx_cast(builder, DX_TRUNC, value->operands[1], type);
    builder->narrowing_depth--;
    return dx_binary(builder, value->bits, left, right);
}

DxValue *dx_cast(DxBuilder *builder, uint32_t operation, DxValue *value, DxType *type) {
    if (value->type == type)
        return value;
    if (is_number(value))
        return fold_cast(builder->module, operation, value, type);
    if (value->kind == DX_CAST && value->operands[0]->type == type && undoes(operation, value->bits))
        return value->operands[0];
    DxModule *module = builder->module;
    if (type == module->i1) {
        DxValue *word = operation == DX_TRUNC ? value : dx_cast(builder, operation, value, module->i32);
        return dx_compare(builder, LLVMIntNE, dx_binary_by(builder, DX_AND, word, 1),
                          dx_zero(module, word->type));
    }
    if (value->type == module->i1 && operation == DX_SITOFP)
        return dx_select(builder, value, dx_real(module, type, -1), dx_zero(module, type));
    DxValue *narrowed = operation == DX_TRUNC ? narrow(builder, value, type) : NULL;
    return narrowed ? narrowed : dx_compute(builder, DX_CAST, type, operation, &value, 1);
}

DxValue *dx_resize(DxBuilder *builder, DxValue *value, DxType *type, bool is_signed) {
    bool grows = type->size > value->type->size;
    if (type->kind == DX_FLOAT)
        return dx_cast(builder, grows ? DX_FPEXT : DX_FPTRUNC, value, type);
    return dx_cast(builder, !grows ? DX_TRUNC : is_signed ? DX_SEXT : DX_ZEXT, value, type);
}

DxValue *dx_select(DxBuilder *builder, DxValue *condition, DxValue *if_true, DxValue *if_false) {
    if (is_number(condition) || if_true == if_false)
        return condition->bits ? if_true : if_false;
    if (if_true->type == builder->module->i1 && is_number(if_false) && !if_false->bits)
        return dx_binary(builder, DX_AND, condition, if_true);
    if (if_true->type == builder->module->i1 && is_number(if_true) && if_true->bits)
        return dx_binary(builder, DX_OR, condition, if_false);
    return dx_compute(builder, DX_SELECT, if_true->type, 0, DX_LIST(DxValue *, condition, if_true, if_false));
}

static double saturate(double x) {
    return fmin(fmax(x, 0), 1);
}

static double fraction(double x) {
    return x - floor(x);
}

static double reciprocal_root(double x) {
    return 1 / sqrt(x);
}

static double (*const unary_functions[])(double) = {
    [DXOP_FABS] = fabs,       [DXOP_SATURATE] = saturate, [DXOP_COS] = cos,   [DXOP_SIN] = sin,
    [DXOP_TAN] = tan,         [DXOP_ACOS] = acos,         [DXOP_ASIN] = asin, [DXOP_ATAN] = atan,
    [DXOP_COSH] = cosh,       [DXOP_SINH] = sinh,         [DXOP_TANH] = tanh, [DXOP_EXP2] = exp2,
    [DXOP_FRAC] = fraction,   [DXOP_LOG2] = log2,         [DXOP_SQRT] = sqrt, [DXOP_RSQRT] = reciprocal_root,
    [DXOP_ROUND_EVEN] = rint, [DXOP_FLOOR] = floor,       [DXOP_CEIL] = ceil, [DXOP_TRUNC] = trunc,
};

static DxValue *fold_extreme(DxModule *module, DxOp op, DxValue *a, DxValue *b) {
    if (a == b)
        return a;
    if (!is_number(a) || !is_number(b))
        return NULL;
    if (op == DXOP_FMAX || op == DXOP_FMIN)
        return dx_real(module, a->type,
                       (op == DXOP_FMAX ? settled_max : settled_min)(dx_real_value(a), dx_real_value(b)));
    static const uint32_t first_wins[] = {[DXOP_SMAX] = LLVMIntSGT,
                                          [DXOP_SMIN] = LLVMIntSLT,
                                          [DXOP_UMAX] = LLVMIntUGT,
                                          [DXOP_UMIN] = LLVMIntULT};
    return fold_comparison(first_wins[op], a, b) ? a : b;
}

static bool is_trivial_factor(const DxValue *value) {
    return is_real(value, 0) || is_real(value, 1);
}

DxValue *dx_fold_call(DxBuilder *builder, DxOp op, DxValue *const *arguments, uint32_t count) {
    DxModule *module = builder->module;
    DxValue *first = count ? arguments[0] : NULL;
    if (op < COUNT_OF(unary_functions) && unary_functions[op] && is_number(first))
        return dx_real(module, first->type,
                       settle_nan(unary_functions[op](dx_real_value(first)), dx_real_value(first), 0));
    if (dxop_info(op)->family == DX_EXTREME)
        return fold_extreme(module, op, first, arguments[1]);
    if (dxop_info(op)->family == DX_DERIVATIVE && is_number(first) && isfinite(dx_real_value(first)))
        return dx_zero(module, first->type);
    if (op == DXOP_FMAD && builder->is_fast &&
        (is_trivial_factor(first) || is_trivial_factor(arguments[1]) || is_real(arguments[2], 0) ||
         (is_number(first) && is_number(arguments[1]))))
        return dx_binary(builder, DX_ADD, dx_binary(builder, DX_MUL, first, arguments[1]), arguments[2]);
    return NULL;
}
