// Makes all that leads to a `precise` value strict.
//
//     before:  %p = fmul fast %a, %b     use(kiln.precise(%p))
//     after:   %p = fmul %a, %b          use(%p)
#include "ir/passes/optimize/precise.h"

#include "ir/build.h"
#include "ir/cfg.h"
#include "ir/llvm_shim.h"
#include "ir/ops.h"
#include "ir/post_dominators.h"

typedef struct Slice {
    Module *module;
    Map seen;
    // For each variable, a ValueVec of what writes it; for each block, of the branches that decide whether it
    // runs.
    Map causes;
    ValueVec waiting;
} Slice;

static void reach(Slice *slice, LLVMValueRef value) {
    if (map_get(&slice->seen, value))
        return;
    map_put(slice->module->arena, &slice->seen, value, value);
    vec_push(slice->module->arena, &slice->waiting, value);
}

// Returns false if that was the last one noted.
static bool note_cause(Slice *slice, LLVMValueRef effect, LLVMValueRef cause) {
    Arena *arena = slice->module->arena;
    ValueVec *causes = map_get(&slice->causes, effect);
    if (!causes)
        map_put(arena, &slice->causes, effect, causes = arena_new(arena, ValueVec));
    if (causes->count && vec_last(causes) == cause)
        return false;
    vec_push(arena, causes, cause);
    return true;
}

static void note_writers(Slice *slice, LLVMValueRef function) {
    each_instruction_in(instruction, function) {
        if (LLVMIsAStoreInst(instruction))
            note_cause(slice, llvm_underlying_object(LLVMGetOperand(instruction, 1)), instruction);
        else if (LLVMIsAMemIntrinsic(instruction) || LLVMIsAAtomicRMWInst(instruction) ||
                 LLVMIsAAtomicCmpXchgInst(instruction))
            note_cause(slice, llvm_underlying_object(LLVMGetOperand(instruction, 0)), instruction);
    }
}

// A branch decides the blocks that one of its ways must pass before all its ways meet.
static void note_deciders(Slice *slice, LLVMValueRef function) {
    LLVMBasicBlockRef *after =
        arena_array(slice->module->arena, LLVMBasicBlockRef, llvm_block_number_limit(function));
    llvm_find_post_dominators(function, after);
    each_block(block, function) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
            LLVMBasicBlockRef at = LLVMGetSuccessor(branch, i);
            while (at && at != after[llvm_block_number(block)] &&
                   note_cause(slice, LLVMBasicBlockAsValue(at), branch))
                at = after[llvm_block_number(at)];
        }
    }
}

static void reach_causes(Slice *slice, LLVMValueRef value) {
    const ValueVec *causes = map_get(&slice->causes, value);
    for (uint32_t i = 0; causes && i < causes->count; i++)
        reach(slice, causes->items[i]);
    if (LLVMIsAInstruction(value))
        reach(slice, LLVMBasicBlockAsValue(LLVMGetInstructionParent(value)));
    for (unsigned i = 0; LLVMIsAPHINode(value) && i < LLVMCountIncoming(value); i++)
        reach(slice, LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(value, i)));
    for (int i = 0;
         (LLVMIsAInstruction(value) || LLVMIsAConstantExpr(value)) && i < LLVMGetNumOperands(value); i++)
        if (!LLVMValueIsBasicBlock(LLVMGetOperand(value, i)))
            reach(slice, LLVMGetOperand(value, i));
}

void settle_precise(Module *module) {
    Slice slice = {.module = module};
    each_function(function, module->llvm) {
        note_writers(&slice, function);
        if (has_branches(function))
            note_deciders(&slice, function);
    }
    ValueVec markers = calls_to(module, OP_PRECISE);
    vec_each(marker, &markers)
        reach(&slice, *marker);
    while (slice.waiting.count) {
        LLVMValueRef value = vec_pop(&slice.waiting);
        if (LLVMIsAInstruction(value) && LLVMCanValueUseFastMathFlags(value))
            llvm_replace_fast_math(value, LLVMFastMathNone);
        reach_causes(&slice, value);
    }
    vec_each(marker, &markers)
        replace_instruction(*marker, op_operand(*marker, 0));
}
