#include "ir/slice.h"

#include "ir/cfg.h"
#include "ir/llvm_shim.h"
#include "ir/post_dominators.h"

// Returns false if that was the last one noted.
static bool note_cause(Slice *slice, LLVMValueRef effect, LLVMValueRef cause) {
    Arena *arena = slice->arena;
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
        arena_array(slice->arena, LLVMBasicBlockRef, llvm_block_number_limit(function));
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

void slice_survey(Slice *slice, LLVMValueRef function) {
    note_writers(slice, function);
    if (has_branches(function))
        note_deciders(slice, function);
}

void slice_each_cause(const Slice *slice, LLVMValueRef value, CauseVisitor *visit, void *user) {
    const ValueVec *causes = map_get(&slice->causes, value);
    for (uint32_t i = 0; causes && i < causes->count; i++)
        visit(user, value, causes->items[i]);
    if (LLVMIsAInstruction(value))
        visit(user, value, LLVMBasicBlockAsValue(LLVMGetInstructionParent(value)));
    for (unsigned i = 0; LLVMIsAPHINode(value) && i < LLVMCountIncoming(value); i++)
        visit(user, value, LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(value, i)));
    for (int i = 0;
         (LLVMIsAInstruction(value) || LLVMIsAConstantExpr(value)) && i < LLVMGetNumOperands(value); i++)
        if (!LLVMValueIsBasicBlock(LLVMGetOperand(value, i)))
            visit(user, value, LLVMGetOperand(value, i));
}

bool slice_holds(const Slice *slice, LLVMValueRef value) {
    return map_get(&slice->seen, value);
}

static void reach(void *user, LLVMValueRef effect, LLVMValueRef cause) {
    Slice *slice = user;
    (void)effect;
    if (slice_holds(slice, cause))
        return;
    map_put(slice->arena, &slice->seen, cause, cause);
    vec_push(slice->arena, &slice->values, cause);
}

void slice_add(Slice *slice, LLVMValueRef value) {
    uint32_t next = slice->values.count;
    for (reach(slice, NULL, value); next < slice->values.count; next++)
        slice_each_cause(slice, slice->values.items[next], reach, slice);
}
