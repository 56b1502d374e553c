// Cuts a kernel where its work-items wait for each other, for both ways to run a group.
#include "targets/cpu/group_function.h"

static bool is_stop(Module *module, LLVMValueRef instruction) {
    return op_of(module, instruction) == OP_BARRIER || calls_function(instruction, MEET_FUNCTION);
}

bool starts_with_barrier(Module *module, LLVMBasicBlockRef block) {
    return is_stop(module, LLVMGetFirstInstruction(block));
}

LLVMValueRef first_after_phis(LLVMBasicBlockRef block) {
    LLVMValueRef instruction = LLVMGetFirstInstruction(block);
    while (LLVMIsAPHINode(instruction))
        instruction = LLVMGetNextInstruction(instruction);
    return instruction;
}

void start_block_at(Module *module, LLVMValueRef instruction) {
    LLVMBasicBlockRef before = LLVMGetInstructionParent(instruction), after = split_block_before(instruction);
    LLVMPositionBuilderAtEnd(module->builder, before);
    LLVMBuildBr(module->builder, after);
}

void isolate_barriers(Module *module, LLVMValueRef function) {
    ValueVec barriers = {0};
    each_instruction_in(instruction, function)
        if (is_stop(module, instruction))
            vec_push(module->arena, &barriers, instruction);
    vec_each(barrier, &barriers)
        start_block_at(module, *barrier);
}

LLVMBasicBlockRef separate_allocas(Module *module, LLVMBasicBlockRef entry) {
    LLVMValueRef first = LLVMGetFirstInstruction(entry);
    each_instruction(instruction, entry)
        if (instruction == first && LLVMIsAAllocaInst(instruction)) {
            first = LLVMGetNextInstruction(instruction);
        } else if (LLVMIsAAllocaInst(instruction)) {
            LLVMInstructionRemoveFromParent(instruction);
            position_before(module, first);
            LLVMInsertIntoBuilder(module->builder, instruction);
        }
    start_block_at(module, first);
    return LLVMGetInstructionParent(first);
}

// A work-item that a failed check ended also misses the barrier. The earlier fault is the one to keep.
LLVMBasicBlockRef add_diverged_block(Module *module, LLVMValueRef function) {
    LLVMBuilderRef builder = module->builder;
    LLVMBasicBlockRef block = LLVMAppendBasicBlockInContext(module->context, function, "diverged");
    LLVMPositionBuilderAtEnd(builder, block);
    LLVMValueRef status = LLVMGetParam(function, PARAMETER_FAULT);
    LLVMBuildStore(builder,
                   build_intrinsic(module, "llvm.umax", module->i32,
                                   LLVMBuildLoad2(builder, module->i32, status, ""),
                                   const_i32(module, KILN_CPU_DIVERGENT_BARRIER)),
                   status);
    LLVMBuildRetVoid(builder);
    return block;
}
