// Division and remainder of floats. Vulkan's own promise nothing at zero and infinity, and Mesa folds a
// constant zero on either side in any mode.
#include "targets/spirv/writer.h"

#include <math.h>

enum { MOST_COMPONENTS = 4 };

// Takes `at_zeros` in the components where `value` is a constant zero, and `elsewhere` in the others.
static Id merge_at_zeros(Writer *writer, LLVMValueRef value, Id at_zeros, Id elsewhere) {
    unsigned count = component_count(LLVMTypeOf(value));
    if (count == 1)
        return at_zeros;
    uint32_t operands[2 + MOST_COMPONENTS] = {at_zeros, elsewhere};
    for (unsigned i = 0; i < count; i++)
        operands[2 + i] = known_component(value, i, 0) ? i : count + i;
    return write_result(&writer->binary, SECTION_CODE, SpvOpVectorShuffle, result_type(writer, value),
                        (Words){operands, 2 + count});
}

static Id constant_like(Writer *writer, LLVMValueRef instruction, double value) {
    return value_id(writer, const_float(LLVMTypeOf(instruction), value));
}

static Id compute(Writer *writer, LLVMValueRef instruction, SpvOp op, Id left, Id right) {
    return with_float_rules(writer, instruction,
                            emit(writer, op, result_type(writer, instruction), left, right));
}

static Id compare(Writer *writer, LLVMValueRef instruction, SpvOp op, Id left, Id right) {
    Id type = type_id(writer, same_shape(LLVMTypeOf(instruction), writer->module->i1));
    return with_float_mode(writer, instruction, emit(writer, op, type, left, right));
}

static Id choose(Writer *writer, LLVMValueRef instruction, Id condition, Id if_true, Id if_false) {
    return emit(writer, SpvOpSelect, result_type(writer, instruction), condition, if_true, if_false);
}

static Id magnitude(Writer *writer, LLVMValueRef instruction, Id value) {
    Id set = import_instructions(&writer->binary, "GLSL.std.450");
    return with_float_mode(
        writer, instruction,
        emit(writer, SpvOpExtInst, result_type(writer, instruction), set, GLSLstd450FAbs, value));
}

static bool is_strict(LLVMValueRef instruction) {
    return !(LLVMGetFastMathFlags(instruction) & (LLVMFastMathAllowReassoc | LLVMFastMathAllowReciprocal));
}

// Infinity with the zero's sign where `value` is a constant zero, and 1 elsewhere.
static Id reciprocals_of_zeros(Writer *writer, LLVMValueRef value) {
    LLVMValueRef parts[MOST_COMPONENTS];
    unsigned count = component_count(LLVMTypeOf(value));
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef zero = known_component(value, i, 0);
        double infinity = zero && LLVMIsNull(zero) ? INFINITY : -INFINITY;
        parts[i] = const_float(component_type(LLVMTypeOf(value)), zero ? infinity : 1);
    }
    return value_id(writer, build_vector(writer->module, parts, count));
}

// The sign is read from a float, since integers of the other widths are features.
static Id infinity_with_sign(Writer *writer, LLVMValueRef division, Id value) {
    Module *module = writer->module;
    LLVMTypeRef own = LLVMTypeOf(division), words = same_shape(own, module->i32);
    if (component_type(own) != module->f32)
        value = emit(writer, SpvOpFConvert, type_id(writer, same_shape(own, module->f32)), value);
    Id bits = emit(writer, SpvOpBitcast, type_id(writer, words), value),
       zero = value_id(writer, LLVMConstNull(words)), above = constant_like(writer, division, INFINITY),
       below = constant_like(writer, division, -INFINITY);
    Id is_negative = emit(writer, SpvOpSLessThan, type_id(writer, same_shape(own, module->i1)), bits, zero);
    return choose(writer, division, is_negative, below, above);
}

// x / 0 is x times infinity.
static Id divide(Writer *writer, LLVMValueRef division, Id left, Id right) {
    LLVMValueRef divisor = LLVMGetOperand(division, 1);
    if (!has_known_component(divisor, 0))
        return compute(writer, division, SpvOpFDiv, left, right);
    Id others = merge_at_zeros(writer, divisor, constant_like(writer, division, 1), right);
    Id quotient = compute(writer, division, SpvOpFDiv, left, others);
    return compute(writer, division, SpvOpFMul, quotient, reciprocals_of_zeros(writer, divisor));
}

// 0 / y is a zero with the product of the signs, or NaN if y is neither above nor below 0.
static Id divide_zeros(Writer *writer, LLVMValueRef division, Id left, Id right) {
    Id zero = constant_like(writer, division, 0), nan = constant_like(writer, division, NAN);
    Id opposite =
        with_float_mode(writer, division, emit(writer, SpvOpFNegate, result_type(writer, division), left));
    Id is_above = compare(writer, division, SpvOpFOrdGreaterThan, right, zero),
       is_below = compare(writer, division, SpvOpFOrdLessThan, right, zero);
    return choose(writer, division, is_above, left, choose(writer, division, is_below, opposite, nan));
}

// Unoptimized code has its zeros in variables, where only the driver finds them.
static Id divide_testing_for_zeros(Writer *writer, LLVMValueRef division, Id left, Id right) {
    Id zero = constant_like(writer, division, 0),
       quotient = compute(writer, division, SpvOpFDiv, left, right);
    Id by_zero = compute(writer, division, SpvOpFMul, left, infinity_with_sign(writer, division, right)),
       of_zero = divide_zeros(writer, division, left, right);
    quotient =
        choose(writer, division, compare(writer, division, SpvOpFOrdEqual, right, zero), by_zero, quotient);
    return choose(writer, division, compare(writer, division, SpvOpFOrdEqual, left, zero), of_zero, quotient);
}

Id write_quotient(Writer *writer, LLVMValueRef division) {
    LLVMValueRef dividend = LLVMGetOperand(division, 0);
    Id left = operand_id(writer, division, 0), right = operand_id(writer, division, 1);
    if (writer->module->options->opt_level <= OPT_DEBUG && is_strict(division))
        return divide_testing_for_zeros(writer, division, left, right);
    if (!has_known_component(dividend, 0) || !meets_specials(division))
        return divide(writer, division, left, right);
    Id of_zeros = divide_zeros(writer, division, left, right);
    return is_vector_type(LLVMTypeOf(division))
               ? merge_at_zeros(writer, dividend, of_zeros, divide(writer, division, left, right))
               : of_zeros;
}

// OpFRem is x - y * trunc(x / y), which is NaN for an infinite y and never minus zero.
Id write_remainder(Writer *writer, LLVMValueRef remainder) {
    Id left = operand_id(writer, remainder, 0), right = operand_id(writer, remainder, 1);
    Id result = compute(writer, remainder, SpvOpFRem, left, right);
    if (!is_strict(remainder) && !meets_specials(remainder))
        return result;
    Id zero = constant_like(writer, remainder, 0), dividend = magnitude(writer, remainder, left),
       divisor = magnitude(writer, remainder, right);
    Id signed_zero = compute(writer, remainder, SpvOpFMul, left, zero);
    result = choose(writer, remainder, compare(writer, remainder, SpvOpFOrdEqual, result, zero), signed_zero,
                    result);
    result = choose(writer, remainder, compare(writer, remainder, SpvOpFOrdLessThan, dividend, divisor), left,
                    result);
    Id is_defined = compare(writer, remainder, SpvOpFOrdGreaterThan, divisor, zero);
    return choose(writer, remainder, is_defined, result, constant_like(writer, remainder, NAN));
}
