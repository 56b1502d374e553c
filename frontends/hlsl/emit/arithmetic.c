// HLSL's operators on numbers of one type.
#include "frontends/hlsl/emit/emitter.h"
#include "ir/minimum_precision.h"

typedef struct OperatorCodes {
    int real, with_sign, without_sign;
} OperatorCodes;

// Opcodes, and for comparisons predicates.
static const OperatorCodes operator_codes[] = {
    [TOKEN_STAR] = {LLVMFMul, LLVMMul, LLVMMul},
    [TOKEN_SLASH] = {LLVMFDiv, LLVMSDiv, LLVMUDiv},
    [TOKEN_PERCENT] = {LLVMFRem, LLVMSRem, LLVMURem},
    [TOKEN_PLUS] = {LLVMFAdd, LLVMAdd, LLVMAdd},
    [TOKEN_MINUS] = {LLVMFSub, LLVMSub, LLVMSub},
    [TOKEN_SHIFT_LEFT] = {0, LLVMShl, LLVMShl},
    [TOKEN_SHIFT_RIGHT] = {0, LLVMAShr, LLVMLShr},
    [TOKEN_AMPERSAND] = {0, LLVMAnd, LLVMAnd},
    [TOKEN_CARET] = {0, LLVMXor, LLVMXor},
    [TOKEN_PIPE] = {0, LLVMOr, LLVMOr},
    [TOKEN_LESS] = {LLVMRealOLT, LLVMIntSLT, LLVMIntULT},
    [TOKEN_GREATER] = {LLVMRealOGT, LLVMIntSGT, LLVMIntUGT},
    [TOKEN_LESS_EQUAL] = {LLVMRealOLE, LLVMIntSLE, LLVMIntULE},
    [TOKEN_GREATER_EQUAL] = {LLVMRealOGE, LLVMIntSGE, LLVMIntUGE},
    [TOKEN_EQUAL] = {LLVMRealOEQ, LLVMIntEQ, LLVMIntEQ},
    [TOKEN_NOT_EQUAL] = {LLVMRealUNE, LLVMIntNE, LLVMIntNE},
    [TOKEN_AND] = {0, LLVMAnd, LLVMAnd},
    [TOKEN_OR] = {0, LLVMOr, LLVMOr},
};

// The bool that `value` was made from, or NULL.
static LLVMValueRef widened_bool(LLVMValueRef value) {
    LLVMValueRef source = LLVMIsAZExtInst(value) ? LLVMGetOperand(value, 0) : NULL;
    return source && component_bits(LLVMTypeOf(source)) == 1 ? source : NULL;
}

static bool is_safe_divisor(Emitter *e, LLVMValueRef divisor) {
    if (!LLVMIsConstant(divisor))
        return false;
    for (unsigned i = 0; i < component_count(LLVMTypeOf(divisor)); i++) {
        LLVMValueRef component = build_component(e->module, divisor, i);
        if (!LLVMIsAConstantInt(component) || LLVMIsNull(component) ||
            LLVMConstIntGetSExtValue(component) == -1)
            return false;
    }
    return true;
}

LLVMValueRef combine_components(Emitter *e, TokenKind operation, Base base, LLVMValueRef left,
                                LLVMValueRef right) {
    const OperatorCodes *codes = &operator_codes[operation];
    bool is_real = base_info[base].is_float, is_unsigned = base_info[base].is_unsigned || base == BASE_BOOL;
    int code = is_real ? codes->real : is_unsigned ? codes->without_sign : codes->with_sign;
    LLVMTypeRef type = LLVMTypeOf(left);
    // The language computes `&` and its kin on bools as integers, which one bit does as well.
    if (operation >= TOKEN_AMPERSAND && operation <= TOKEN_PIPE && widened_bool(left) && widened_bool(right))
        return LLVMBuildZExt(
            e->builder, build_binary(e->module, code, widened_bool(left), widened_bool(right)), type, "");
    if (operation == TOKEN_NOT_EQUAL && widened_bool(left) && LLVMIsNull(right))
        return widened_bool(left);
    if (operation >= TOKEN_LESS && operation <= TOKEN_NOT_EQUAL)
        return is_real ? with_fast_math(e->module, LLVMBuildFCmp(e->builder, code, left, right, ""))
                       : LLVMBuildICmp(e->builder, code, left, right, "");
    if (operation == TOKEN_SHIFT_LEFT || operation == TOKEN_SHIFT_RIGHT)
        right = build_binary(e->module, LLVMAnd, right, const_int(type, component_bits(type) - 1));
    if (!is_real && (operation == TOKEN_SLASH || operation == TOKEN_PERCENT) && !is_safe_divisor(e, right)) {
        Op quotient = is_unsigned ? OP_UDIV : OP_SDIV, remainder = is_unsigned ? OP_UREM : OP_SREM;
        return build_op(e->module, operation == TOKEN_SLASH ? quotient : remainder, type, left, right);
    }
    return build_binary(e->module, code, left, right);
}

LLVMValueRef combine_numbers(Emitter *e, TokenKind operation, const Type *type, LLVMValueRef left,
                             LLVMValueRef right) {
    LLVMValueRef *rows = arena_array(e->arena, LLVMValueRef, row_count(type));
    MinimumSpan span = begin_minimum(e->module, base_info[type->base].scalar);
    for (uint32_t row = 0; row < row_count(type); row++) {
        LLVMValueRef first = number_row(e, left, row);
        rows[row] = combine_components(e, operation, type->base, first, number_row(e, right, row));
    }
    return end_minimum(e->module, span, number_from_rows(e, type, rows));
}

LLVMValueRef negate_number(Emitter *e, TokenKind operation, const Type *type, LLVMValueRef value) {
    LLVMValueRef *rows = arena_array(e->arena, LLVMValueRef, row_count(type));
    MinimumSpan span = begin_minimum(e->module, base_info[type->base].scalar);
    for (uint32_t row = 0; row < row_count(type); row++) {
        LLVMValueRef line = number_row(e, value, row);
        if (has_float_base(type))
            rows[row] = with_fast_math(e->module, LLVMBuildFNeg(e->builder, line, ""));
        else
            rows[row] = (operation == TOKEN_MINUS ? LLVMBuildNeg : LLVMBuildNot)(e->builder, line, "");
    }
    return end_minimum(e->module, span, number_from_rows(e, type, rows));
}

// The condition is a scalar, or has the shape of the values.
LLVMValueRef select_number(Emitter *e, const Type *type, LLVMValueRef condition, LLVMValueRef left,
                           LLVMValueRef right) {
    LLVMValueRef *rows = arena_array(e->arena, LLVMValueRef, row_count(type));
    if (LLVMIsAConstantInt(condition) && !is_vector_type(LLVMTypeOf(condition)))
        return LLVMIsNull(condition) ? right : left;
    if (!has_rows(type))
        return LLVMBuildSelect(e->builder, condition, left, right, "");
    for (uint32_t row = 0; row < row_count(type); row++) {
        LLVMValueRef holds = number_row(e, condition, row), first = number_row(e, left, row);
        rows[row] = LLVMBuildSelect(e->builder, holds, first, number_row(e, right, row), "");
    }
    return number_from_rows(e, type, rows);
}
