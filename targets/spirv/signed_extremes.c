// Group memory and raw buffers are unsigned words, on which GLSL would take the unsigned minimum or maximum.
//
//     before:  %old = atomicrmw max %word, %x
//     after:   do { %guess = %old; %old = cmpxchg %word, %guess, smax(%guess, %x) } while (%old != %guess)
#include "ir/build.h"
#include "ir/operands.h"
#include "ir/ops.h"
#include "ir/values.h"
#include "targets/spirv/passes.h"

// The intrinsic that computes what the instruction stores, or NULL.
static const char *signed_extreme_of(Module *module, LLVMValueRef instruction) {
    if (LLVMIsAAtomicRMWInst(instruction)) {
        LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(instruction);
        return operation == LLVMAtomicRMWBinOpMax   ? "llvm.smax"
               : operation == LLVMAtomicRMWBinOpMin ? "llvm.smin"
                                                    : NULL;
    }
    if (op_of(module, instruction) != OP_RAW_ATOMIC)
        return NULL;
    Atomic atomic = op_constant(instruction, ATOMIC_OPERATION);
    return atomic == ATOMIC_SMAX ? "llvm.smax" : atomic == ATOMIC_SMIN ? "llvm.smin" : NULL;
}

static LLVMValueRef try_exchange(Module *module, LLVMValueRef atomic, LLVMValueRef guess) {
    LLVMTypeRef type = LLVMTypeOf(atomic);
    bool is_raw = !LLVMIsAAtomicRMWInst(atomic);
    LLVMValueRef wanted = build_intrinsic(module, signed_extreme_of(module, atomic), type, guess,
                                          LLVMGetOperand(atomic, is_raw ? ATOMIC_VALUE : 1));
    if (is_raw)
        return build_op(module, OP_RAW_ATOMIC, type, op_operand(atomic, ACCESSED_HANDLE),
                        const_i32(module, ATOMIC_COMPARE_EXCHANGE), wanted, guess,
                        op_operand(atomic, RAW_ATOMIC_INDEX), op_operand(atomic, RAW_ATOMIC_INDEX + 1));
    const LLVMAtomicOrdering relaxed = LLVMAtomicOrderingMonotonic;
    LLVMValueRef pair = LLVMBuildAtomicCmpXchg(module->builder, LLVMGetOperand(atomic, 0), guess, wanted,
                                               relaxed, relaxed, false);
    return LLVMBuildExtractValue(module->builder, pair, 0, "");
}

static void make_loop(Module *module, LLVMValueRef atomic) {
    LLVMBuilderRef builder = module->builder;
    position_before(module, atomic);
    LLVMBasicBlockRef before = LLVMGetInstructionParent(atomic), after = split_block_before(atomic);
    LLVMBasicBlockRef loop = LLVMInsertBasicBlockInContext(module->context, after, "");
    LLVMPositionBuilderAtEnd(builder, before);
    LLVMBuildBr(builder, loop);
    LLVMPositionBuilderAtEnd(builder, loop);
    LLVMValueRef guess = LLVMBuildPhi(builder, LLVMTypeOf(atomic), ""),
                 old = try_exchange(module, atomic, guess);
    LLVMAddIncoming(guess, (LLVMValueRef[]){LLVMConstNull(LLVMTypeOf(atomic)), old},
                    (LLVMBasicBlockRef[]){before, loop}, 2);
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntEQ, old, guess, ""), after, loop);
    replace_instruction(atomic, old);
}

static void loop_signed_extremes(Module *module) {
    vec_each(entry, &module->interface.entries) {
        ValueVec atomics = {0};
        each_instruction_in(instruction, entry->function)
            if (signed_extreme_of(module, instruction))
                vec_push(module->arena, &atomics, instruction);
        vec_each(atomic, &atomics) {
            if (entry->stage == STAGE_PIXEL) // a helper lane would never leave the loop
                report_error_at(
                    module, *atomic,
                    "in a pixel shader, this target has a signed minimum or maximum only in a buffer of int");
            else
                make_loop(module, *atomic);
        }
    }
}

const Pass loop_signed_extremes_pass = {"loop_signed_extremes", loop_signed_extremes, FORM_INLINED};
