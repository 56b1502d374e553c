#include "ir/minimum_precision.h"

#include "ir/build.h"
#include "ir/ops.h"

#include <string.h>

enum { MINIMUM_BITS = 16 };

static const Scalar MINIMUMS[] = {SCALAR_MIN16_FLOAT, SCALAR_MIN16_INT, SCALAR_MIN16_UINT};

Scalar minimum_of(LLVMValueRef value) {
    const char *name = llvm_annotation(value);
    for (size_t i = 0; name && i < COUNT_OF(MINIMUMS); i++)
        if (strcmp(name, scalar_name(MINIMUMS[i])) == 0)
            return MINIMUMS[i];
    return SCALAR_VOID;
}

void set_minimum(LLVMValueRef instruction, Scalar scalar) {
    llvm_set_annotation(instruction, scalar == SCALAR_VOID ? NULL : scalar_name(scalar));
}

bool holds_minimum(Module *module, LLVMTypeRef type, Scalar scalar) {
    return component_type(type) == (scalar == SCALAR_MIN16_FLOAT ? module->f32 : module->i32);
}

static bool reads_texels(Op op) {
    return op == OP_SAMPLE || op == OP_SAMPLE_LEVEL || op == OP_SAMPLE_GRAD || op == OP_GATHER ||
           op == OP_TEXTURE_LOAD;
}

bool is_cut_operand(Module *module, LLVMValueRef instruction, unsigned index) {
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMSelect: return index > 0;
    case LLVMExtractElement: return index == 0;
    case LLVMInsertElement: return index < 2;
    case LLVMCall:
        return index < LLVMGetNumArgOperands(instruction) && !reads_texels(op_of(module, instruction)) &&
               component_bits(LLVMTypeOf(LLVMGetOperand(instruction, index))) != 1;
    default: return true;
    }
}

static bool is_short_shift(Module *module, LLVMValueRef shift) {
    LLVMValueRef count = LLVMGetOperand(shift, 1);
    for (unsigned i = 0; LLVMIsConstant(count) && i < component_count(LLVMTypeOf(count)); i++) {
        LLVMValueRef component = LLVMIsAConstantInt(build_component(module, count, i));
        if (!component || LLVMConstIntGetZExtValue(component) >= MINIMUM_BITS)
            return false;
    }
    return LLVMIsConstant(count);
}

static bool is_arithmetic_call(Module *module, LLVMValueRef call, Scalar scalar) {
    static const char *const OF_INTEGERS[] = {"smin", "smax", "umin", "umax", "abs"};
    const char *name = intrinsic_name(call);
    Op op = op_of(module, call);
    if (scalar == SCALAR_MIN16_FLOAT)
        return name || op_is(op, FAMILY_FLOAT_MATH | FAMILY_DERIVATIVE) || reads_texels(op);
    for (size_t i = 0; name && i < COUNT_OF(OF_INTEGERS); i++)
        if (strcmp(name, OF_INTEGERS[i]) == 0)
            return true;
    return op == OP_UDIV || op == OP_UREM;
}

// What counts or reinterprets bits depends on the width, and so keeps all 32.
bool can_have_minimum(Module *module, LLVMValueRef instruction, Scalar scalar) {
    LLVMTypeRef type = LLVMTypeOf(LLVMIsACmpInst(instruction) ? LLVMGetOperand(instruction, 0) : instruction);
    if (op_of(module, instruction) == OP_MATRIX_MUL)
        return scalar == SCALAR_MIN16_FLOAT;
    if (!holds_minimum(module, type, scalar))
        return false;
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr: return is_short_shift(module, instruction);
    case LLVMCall: return is_arithmetic_call(module, instruction, scalar);
    case LLVMPHI:
    case LLVMFNeg:
    case LLVMFCmp:
    case LLVMICmp:
    case LLVMSelect: return true;
    default: return LLVMIsABinaryOperator(instruction);
    }
}

MinimumSpan begin_minimum(Module *module, Scalar scalar) {
    return (MinimumSpan){scalar, scalar_is_minimal(scalar) ? llvm_before_builder(module->builder) : NULL};
}

LLVMValueRef end_minimum(Module *module, MinimumSpan span, LLVMValueRef result) {
    if (!scalar_is_minimal(span.scalar))
        return result;
    for (LLVMValueRef built = llvm_before_builder(module->builder); built && built != span.before;
         built = LLVMGetPreviousInstruction(built))
        if (can_have_minimum(module, built, span.scalar))
            set_minimum(built, span.scalar);
    return result;
}

void settle_minimum_integers(Module *module) {
    ValueVec calls = calls_to(module, OP_MINIMUM_INTEGER);
    vec_each(call, &calls) {
        LLVMValueRef value = op_operand(*call, MINIMUM_INTEGER_VALUE);
        if (module->target->has_minimum_precision) {
            position_before(module, *call);
            LLVMValueRef half = const_int(LLVMTypeOf(value), 16);
            value = LLVMIsNull(op_operand(*call, MINIMUM_INTEGER_IS_SIGNED))
                        ? build_binary(module, LLVMAnd, value, const_int(LLVMTypeOf(value), UINT16_MAX))
                        : build_binary(module, LLVMAShr, build_binary(module, LLVMShl, value, half), half);
        }
        replace_instruction(*call, value);
    }
}
