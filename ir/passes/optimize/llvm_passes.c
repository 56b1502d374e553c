#include "ir/passes/optimize/llvm_passes.h"

#include "ir/build.h"
#include "ir/debug/variables.h"
#include "ir/passes/optimize/promote_slots.h"
#include "ir/passes/optimize/split_members.h"

bool run_llvm_pass(Module *module, LlvmPass pass, LLVMValueRef function) {
    return llvm_run_pass(&module->llvm_passes, pass, function);
}

void simplify_branches(Module *module, LLVMValueRef function) {
    run_llvm_pass(module,
                  module->target->keeps_nesting ? LLVM_PASS_SIMPLIFY_NESTED_CFG : LLVM_PASS_SIMPLIFY_CFG,
                  function);
}

static bool holds_pointer(LLVMTypeRef type) {
    switch (LLVMGetTypeKind(type)) {
    case LLVMPointerTypeKind:
    case LLVMTargetExtTypeKind: return true;
    case LLVMArrayTypeKind: return holds_pointer(LLVMGetElementType(type));
    case LLVMStructTypeKind:
        for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
            if (holds_pointer(LLVMStructGetTypeAtIndex(type, i)))
                return true;
        return false;
    default: return false;
    }
}

// SROA leaves a variable alone once its address escapes, as it does into an integer.
static ValueVec pin_named_variables(Module *module, LLVMValueRef function) {
    ValueVec pins = {0};
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(function);
    position_before(module, LLVMGetBasicBlockTerminator(entry));
    each_instruction(variable, entry)
        if (LLVMIsAAllocaInst(variable) && *name_of(variable) && LLVMGetFirstUse(variable) &&
            !holds_pointer(LLVMGetAllocatedType(variable)))
            vec_push(module->arena, &pins, LLVMBuildPtrToInt(module->builder, variable, module->i64, ""));
    return pins;
}

// Returns how many variables are left.
static uint32_t promote_plain_variables(Module *module, LLVMValueRef function, bool *has_changed) {
    ValueVec variables = {0}, slots = {0};
    uint32_t left = 0;
    each_instruction(variable, LLVMGetEntryBasicBlock(function))
        if (LLVMIsAAllocaInst(variable))
            vec_push(module->arena, &variables, variable);
    vec_each(variable, &variables) {
        if (is_promotable(*variable))
            vec_push(module->arena, &slots, *variable);
        else
            left += !split_into_members(module, *variable, &slots);
    }
    if (slots.count) {
        Arena scratch = {0};
        const Cfg cfg = cfg_build(&scratch, function);
        promote_slots(module, &cfg, slots);
        arena_free(&scratch);
        *has_changed = true;
    }
    return left;
}

bool promote_all_variables(Module *module, LLVMValueRef function) {
    enum { MOST_FOR_SROA = 32 }; // it visits every block for each
    bool has_changed = false;
    uint32_t left = promote_plain_variables(module, function, &has_changed);
    if (left > MOST_FOR_SROA && run_llvm_pass(module, LLVM_PASS_SPLIT_AGGREGATES, function)) {
        has_changed = true;
        left = promote_plain_variables(module, function, &has_changed);
    }
    return (left && run_llvm_pass(module, LLVM_PASS_SROA, function)) || has_changed;
}

void promote_variables(Module *module, LLVMValueRef function) {
    ValueVec pins = keeps_variables_in_memory(module) ? pin_named_variables(module, function) : (ValueVec){0};
    promote_all_variables(module, function);
    vec_each(pin, &pins)
        LLVMInstructionEraseFromParent(*pin);
}
