// Computes minimum precision in 16-bit types, which is how DXIL says it. The translator cancels the
// conversions between two such instructions.
//
//     before:  %c = fmul float %a, %b  !min16float
//     after:   %c = fpext (fmul half (fptrunc %a), (fptrunc %b))
#include "ir/build.h"
#include "ir/minimum_precision.h"
#include "ir/ops.h"
#include "targets/dxil/passes.h"

#include <math.h>

enum { HALF_LARGEST = 65504 };
#define HALF_LEAST_NORMAL 0x1p-14

static bool fits(LLVMValueRef constant, Scalar scalar) {
    LLVMBool is_inexact = false;
    if (LLVMIsAConstantInt(constant))
        return scalar == SCALAR_MIN16_INT
                   ? LLVMConstIntGetSExtValue(constant) == (int16_t)LLVMConstIntGetSExtValue(constant)
                   : LLVMConstIntGetZExtValue(constant) <= UINT16_MAX ||
                         LLVMConstIntGetSExtValue(constant) == -1;
    double size = LLVMIsAConstantFP(constant) ? fabs(LLVMConstRealGetDouble(constant, &is_inexact)) : 0;
    return !isnormal(size) || (size >= HALF_LEAST_NORMAL && size <= HALF_LARGEST);
}

// A guard such as max(x, 1e-6) must not become max(x, 0).
static bool keeps_its_constants(Module *module, LLVMValueRef instruction, Scalar scalar) {
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        if (!LLVMIsConstant(operand) || !is_cut_operand(module, instruction, i))
            continue;
        for (unsigned j = 0; j < component_count(LLVMTypeOf(operand)); j++)
            if (!fits(build_component(module, operand, j), scalar))
                return false;
    }
    return true;
}

static LLVMValueRef resize(Module *module, LLVMValueRef value, LLVMTypeRef component, Scalar scalar) {
    LLVMTypeRef type = same_shape(LLVMTypeOf(value), component);
    return is_float_type(type)
               ? LLVMBuildFPCast(module->builder, value, type, "")
               : LLVMBuildIntCast2(module->builder, value, type, scalar_is_signed(scalar), "");
}

static LLVMTypeRef narrow_type(Module *module, Scalar scalar) {
    return scalar == SCALAR_MIN16_FLOAT ? module->f16 : module->i16;
}

static LLVMValueRef narrow_phi(Module *module, LLVMValueRef phi, LLVMTypeRef type, Scalar scalar) {
    LLVMValueRef narrow = LLVMBuildPhi(module->builder, type, ""), first_other = phi;
    Map cut = {0}; // a block with two edges gives one value
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
        LLVMValueRef incoming = map_get(&cut, from);
        position_before(module, LLVMGetBasicBlockTerminator(from));
        if (!incoming)
            incoming = resize(module, LLVMGetIncomingValue(phi, i), component_type(type), scalar);
        map_put(module->arena, &cut, from, incoming);
        LLVMAddIncoming(narrow, &incoming, &from, 1);
    }
    while (LLVMIsAPHINode(first_other))
        first_other = LLVMGetNextInstruction(first_other);
    position_before(module, first_other);
    return narrow;
}

static LLVMValueRef narrow_operation(Module *module, LLVMValueRef wide, LLVMTypeRef type, Scalar scalar) {
    LLVMBuilderRef builder = module->builder;
    unsigned count = LLVMGetNumOperands(wide) - (LLVMIsACallInst(wide) != NULL);
    LLVMValueRef *operands = arena_array(module->arena, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++) {
        operands[i] = LLVMGetOperand(wide, i);
        if (is_cut_operand(module, wide, i))
            operands[i] = resize(module, operands[i], component_type(type), scalar);
    }
    switch (LLVMGetInstructionOpcode(wide)) {
    case LLVMFNeg: return with_fast_math(module, LLVMBuildFNeg(builder, operands[0], ""));
    case LLVMICmp: return LLVMBuildICmp(builder, LLVMGetICmpPredicate(wide), operands[0], operands[1], "");
    case LLVMFCmp:
        return with_fast_math(
            module, LLVMBuildFCmp(builder, LLVMGetFCmpPredicate(wide), operands[0], operands[1], ""));
    case LLVMSelect: return LLVMBuildSelect(builder, operands[0], operands[1], operands[2], "");
    case LLVMCall:
        if (!intrinsic_name(wide))
            return build_op_array(module, op_of(module, wide), type, operands, count);
        return build_intrinsic_array(module, arena_printf(module->arena, "llvm.%s", intrinsic_name(wide)),
                                     type, operands, count);
    default: return build_binary(module, LLVMGetInstructionOpcode(wide), operands[0], operands[1]);
    }
}

// Moves among a vector's components vanish in the translator, so they need no narrow form.
static bool needs_narrowing(Module *module, LLVMValueRef instruction, Scalar scalar) {
    return scalar && can_have_minimum(module, instruction, scalar) &&
           keeps_its_constants(module, instruction, scalar);
}

static void narrow_minimum_precision(Module *module) {
    each_function(function, module->llvm) {
        each_instruction_in(wide, function) {
            Scalar scalar = minimum_of(wide);
            if (!needs_narrowing(module, wide, scalar))
                continue;
            LLVMTypeRef type = same_shape(LLVMTypeOf(wide), narrow_type(module, scalar));
            position_before(module, wide);
            LLVMValueRef narrow =
                (LLVMIsAPHINode(wide) ? narrow_phi : narrow_operation)(module, wide, type, scalar);
            replace_instruction(wide, resize(module, narrow, component_type(LLVMTypeOf(wide)), scalar));
        }
    }
}

const Pass narrow_minimum_precision_pass = {"narrow_minimum_precision", narrow_minimum_precision,
                                            FORM_LEGAL_TYPES};
