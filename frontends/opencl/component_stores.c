#include "frontends/opencl/component_stores.h"

#include "ir/build.h"

static bool has_one_use(LLVMValueRef value) {
    return LLVMGetFirstUse(value) && !LLVMGetNextUse(LLVMGetFirstUse(value));
}

// Whether `old` is what the store overwrites. Clang reads that after it has evaluated both sides.
static bool is_read_for(LLVMValueRef old, LLVMValueRef store) {
    if (!LLVMIsALoadInst(old) || !has_one_use(old) || LLVMGetOperand(old, 0) != LLVMGetOperand(store, 1))
        return false;
    LLVMValueRef next = LLVMGetNextInstruction(old);
    while (next && (LLVMIsAInsertElementInst(next) || LLVMIsAShuffleVectorInst(next)))
        next = LLVMGetNextInstruction(next);
    return next == store;
}

static bool keeps_others_in_place(LLVMValueRef shuffle) {
    unsigned width = component_count(LLVMTypeOf(shuffle));
    for (unsigned i = 0; i < width; i++)
        if (LLVMGetMaskValue(shuffle, i) != (int)i && LLVMGetMaskValue(shuffle, i) < (int)width)
            return false;
    return LLVMTypeOf(shuffle) == LLVMTypeOf(LLVMGetOperand(shuffle, 0));
}

static void store_component(Module *module, LLVMValueRef whole, LLVMValueRef index, LLVMValueRef component) {
    LLVMValueRef address =
        LLVMBuildInBoundsGEP2(module->builder, LLVMTypeOf(LLVMGetOperand(whole, 0)), LLVMGetOperand(whole, 1),
                              VALUE_LIST(const_i32(module, 0), index), "");
    LLVMValueRef store = LLVMBuildStore(module->builder, component, address);
    LLVMSetVolatile(store, LLVMGetVolatile(whole));
    if (LLVMGetAlignment(whole) < LLVMGetAlignment(store))
        LLVMSetAlignment(store, LLVMGetAlignment(whole));
}

static void narrow_store(Module *module, LLVMValueRef store) {
    LLVMValueRef merged = LLVMGetOperand(store, 0);
    bool is_shuffle = LLVMIsAShuffleVectorInst(merged) && keeps_others_in_place(merged);
    if ((!is_shuffle && !LLVMIsAInsertElementInst(merged)) || !has_one_use(merged) ||
        !is_read_for(LLVMGetOperand(merged, 0), store))
        return;
    LLVMValueRef old = LLVMGetOperand(merged, 0), given = LLVMGetOperand(merged, 1);
    unsigned width = component_count(LLVMTypeOf(merged));
    position_before(module, store);
    if (!is_shuffle) { // an address takes its index as signed, and this one may be a uchar
        LLVMValueRef index = LLVMGetOperand(merged, 2);
        store_component(module, store, LLVMBuildIntCast2(module->builder, index, module->i32, false, ""),
                        given);
    }
    for (unsigned i = 0; is_shuffle && i < width; i++) {
        unsigned from = (unsigned)LLVMGetMaskValue(merged, i);
        if (from >= width)
            store_component(module, store, const_i32(module, i),
                            build_component(module, given, from - width));
    }
    LLVMInstructionEraseFromParent(store);
    LLVMInstructionEraseFromParent(merged);
    LLVMInstructionEraseFromParent(old);
}

void narrow_component_stores(Module *module) {
    each_function(function, module->llvm)
        each_instruction_in(store, function)
            if (LLVMIsAStoreInst(store) &&
                LLVMGetPointerAddressSpace(LLVMTypeOf(LLVMGetOperand(store, 1))) != SPACE_PRIVATE)
                narrow_store(module, store);
}
