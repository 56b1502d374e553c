// Builds code that runs only under a condition, in the middle of a block.
#include "ir/guard.h"

static LLVMBasicBlockRef add_arm(Module *module, LLVMBasicBlockRef after, const char *name) {
    LLVMBasicBlockRef arm = LLVMInsertBasicBlockInContext(module->context, after, name);
    LLVMPositionBuilderAtEnd(module->builder, arm);
    LLVMBuildBr(module->builder, after);
    return arm;
}

Guard begin_guard(Module *module, LLVMValueRef anchor, LLVMValueRef condition) {
    LLVMBasicBlockRef before = LLVMGetInstructionParent(anchor);
    Guard guard = {anchor, .after = split_block_before(anchor)};
    position_before(module, anchor);
    LLVMBasicBlockRef guarded = add_arm(module, guard.after, "guarded");
    guard.otherwise = add_arm(module, guard.after, "otherwise");
    LLVMPositionBuilderAtEnd(module->builder, before);
    LLVMBuildCondBr(module->builder, condition, guarded, guard.otherwise);
    LLVMPositionBuilderBefore(module->builder, LLVMGetBasicBlockTerminator(guarded));
    return guard;
}

LLVMValueRef guard_otherwise(Module *module, Guard *guard) {
    guard->guarded_end = LLVMGetInsertBlock(module->builder);
    LLVMValueRef end = LLVMGetBasicBlockTerminator(guard->otherwise);
    LLVMPositionBuilderBefore(module->builder, end);
    return end;
}

LLVMValueRef end_guard(Module *module, Guard *guard, LLVMValueRef guarded, LLVMValueRef otherwise) {
    if (!guard->guarded_end)
        guard_otherwise(module, guard);
    LLVMBasicBlockRef ends[] = {guard->guarded_end, LLVMGetInsertBlock(module->builder)};
    position_before(module, guard->anchor);
    if (!guarded)
        return NULL;
    LLVMValueRef values[] = {guarded, otherwise ? otherwise : LLVMConstNull(LLVMTypeOf(guarded))};
    LLVMValueRef merged = LLVMBuildPhi(module->builder, LLVMTypeOf(guarded), "");
    LLVMAddIncoming(merged, values, ends, 2);
    return merged;
}
