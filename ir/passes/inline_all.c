// Inlines every call into the entry points, simplifying each callee once before it is copied.
#include "ir/build.h"
#include "ir/cfg.h"
#include "ir/passes/common_values.h"
#include "ir/passes/llvm_passes.h"
#include "ir/passes/passes.h"
#include "ir/passes/precise.h"

#include <string.h>

enum { MOST_CALL_DEPTH = 1024, MOST_INLINED_INSTRUCTIONS = 4 * 1000 * 1000 };

typedef struct Callee {
    bool is_open; // on the path from the entry point
    uint64_t size;
} Callee;

typedef struct Inliner {
    Module *module;
    Map callees;
    bool may_simplify; // not before `precise` has reached all that it covers
    uint32_t depth;
} Inliner;

static uint64_t count_instructions(LLVMValueRef function) {
    uint64_t count = 0;
    each_instruction_in(instruction, function)
        count++;
    return count;
}

static ValueVec calls_with_bodies(Module *module, LLVMValueRef function) {
    ValueVec calls = {0};
    each_instruction_in(instruction, function) {
        LLVMValueRef callee = called_function(instruction);
        if (callee && !LLVMIsDeclaration(callee))
            vec_push(module->arena, &calls, instruction);
    }
    return calls;
}

static const Callee *flatten(Inliner *inliner, LLVMValueRef function);

// Returns whether the function that `call` reaches is ready to be copied.
static bool prepare_callee(Inliner *inliner, LLVMValueRef call, uint64_t *total_size) {
    Module *module = inliner->module;
    LLVMValueRef function = called_function(call);
    if (inliner->depth == MOST_CALL_DEPTH) {
        report_error_at(module, call, "calls nest more than %d deep", MOST_CALL_DEPTH);
        return false;
    }
    const Callee *callee = flatten(inliner, function);
    if (!callee)
        return false;
    *total_size += callee->size;
    if (callee->is_open)
        report_error_at(module, call, "recursive call to '%s'; GPU code cannot recurse", name_of(function));
    else if (*total_size > MOST_INLINED_INSTRUCTIONS)
        report_error_at(module, call, "inlining makes more than %d instructions", MOST_INLINED_INSTRUCTIONS);
    return !module->diagnostics->error_count;
}

static bool is_called_once(LLVMValueRef function) {
    LLVMUseRef use = LLVMGetFirstUse(function);
    return !use || !LLVMGetNextUse(use);
}

// Returns NULL after an error.
static const Callee *flatten(Inliner *inliner, LLVMValueRef function) {
    Module *module = inliner->module;
    Callee *self = map_get(&inliner->callees, function);
    if (self)
        return self;
    self = arena_new(module->arena, Callee);
    self->is_open = true;
    map_put(module->arena, &inliner->callees, function, self);

    ValueVec calls = calls_with_bodies(module, function);
    uint64_t total_size = 0;
    inliner->depth++;
    vec_each(call, &calls)
        if (!prepare_callee(inliner, *call, &total_size))
            return NULL;
    inliner->depth--;
    // Last first: each splits its block, and so moves only the instructions up to the next call.
    while (calls.count) {
        LLVMValueRef call = vec_pop(&calls), callee = called_function(call);
        if (!llvm_inline_call(call)) {
            report_error_at(module, call, "'%s' cannot be inlined", name_of(callee));
            return NULL;
        }
    }
    if (!is_called_once(function)) {
        promote_variables(module, function);
        if (inliner->may_simplify) {
            merge_common_values(module, function);
            if (has_branches(function))
                run_llvm_pass(module, LLVM_PASS_SIMPLIFY_CFG, function);
        }
    }
    self->is_open = false;
    self->size = count_instructions(function);
    return self;
}

static void drop_inlined_functions(Module *module) {
    ValueVec dropped = {0};
    Map kept = {0};
    vec_each(entry, &module->interface.entries) {
        map_put(module->arena, &kept, entry->function, entry);
        if (entry->patch_function)
            map_put(module->arena, &kept, entry->patch_function, entry);
    }
    each_function(function, module->llvm) {
        if (!LLVMIsDeclaration(function) && !map_get(&kept, function)) {
            llvm_delete_body(function);
            vec_push(module->arena, &dropped, function);
        }
    }
    vec_each(function, &dropped)
        llvm_remove_dead_constant_users(*function);
    each_function(function, module->llvm)
        if (LLVMIsDeclaration(function) && !LLVMGetFirstUse(function))
            LLVMDeleteFunction(function);
}

static LLVMValueRef function_of(LLVMValueRef instruction) {
    return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

static LLVMValueRef first_after_allocas(LLVMValueRef function) {
    LLVMValueRef instruction = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
    while (LLVMIsAAllocaInst(instruction))
        instruction = LLVMGetNextInstruction(instruction);
    return instruction;
}

// Gives each entry point that uses a private global a variable of its own.
static void localize_global(Module *module, LLVMValueRef global) {
    llvm_expand_constant_users(global);
    Map copies = {0};
    LLVMValueRef initializer = LLVMGetInitializer(global);
    for (LLVMUseRef use; (use = LLVMGetFirstUse(global)) && LLVMIsAInstruction(LLVMGetUser(use));) {
        LLVMValueRef user = LLVMGetUser(use), function = function_of(user), copy = map_get(&copies, function);
        if (!copy) {
            copy = llvm_entry_alloca(function, LLVMGlobalGetValueType(global), name_of(global));
            map_put(module->arena, &copies, function, copy);
            position_before(module, first_after_allocas(function));
            if (!LLVMIsUndef(initializer))
                LLVMBuildStore(module->builder, initializer, copy);
        }
        for (int i = 0; i < LLVMGetNumOperands(user); i++)
            if (LLVMGetOperand(user, i) == global)
                LLVMSetOperand(user, i, copy);
    }
}

static void localize_globals(Module *module) {
    each_global(global, module->llvm) {
        llvm_remove_dead_constant_users(global);
        if (LLVMGetPointerAddressSpace(LLVMTypeOf(global)) == SPACE_PRIVATE && LLVMGetInitializer(global))
            localize_global(module, global);
        if (!LLVMGetFirstUse(global) && strncmp(name_of(global), "llvm.", strlen("llvm.")) != 0)
            LLVMDeleteGlobal(global);
    }
}

static void inline_all(Module *module) {
    bool has_precise = module_uses(module, OP_PRECISE);
    Inliner inliner = {module, .may_simplify = !has_precise && module->options->opt_level > OPT_DEBUG};
    vec_each(entry, &module->interface.entries)
        if (!flatten(&inliner, entry->function) ||
            (entry->patch_function && !flatten(&inliner, entry->patch_function)))
            return;
    drop_inlined_functions(module);
    localize_globals(module);
    sroa_pass.run(module);
    if (has_precise)
        settle_precise(module);
}

const Pass inline_all_pass = {"inline_all", inline_all};
