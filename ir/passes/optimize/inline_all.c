// Inlines every call into the entry points, simplifying each callee once before it is copied.
//
//     before:  define @thrice(%x) { ret %x * 3 }     define @main() { %y = call @thrice(%a) }
//     after:   define @main() { %y = %a * 3 }
#include "ir/build.h"
#include "ir/cfg.h"
#include "ir/minimum_precision.h"
#include "ir/passes/control_flow/loop_pins.h"
#include "ir/passes/optimize/common_values.h"
#include "ir/passes/optimize/llvm_passes.h"
#include "ir/passes/optimize/precise.h"
#include "ir/passes/optimize/straighten.h"
#include "ir/passes/passes.h"

#include <string.h>

enum {
    MOST_CALL_DEPTH = 1024,
    MOST_INLINED_INSTRUCTIONS = 4 * 1000 * 1000,
    // Copies of a smaller function may yet fold away. Those of a larger one are counted before they are made.
    LARGE_FUNCTION = 250 * 1000,
    MANY_COPIES = 64,
};

typedef struct Callee {
    LLVMValueRef function, first_call;
    ValueVec calls;
    bool is_open; // on the path from the entry point
    uint64_t size, copies;
} Callee;

typedef struct Inliner {
    Module *module;
    Map callees;
    bool may_simplify; // not before `precise` has reached all that it covers, and loops are pinned
    Vec(Callee *) pending;
} Inliner;

static uint64_t count_instructions(LLVMValueRef function) {
    uint64_t count = 0;
    each_instruction_in(instruction, function)
        count++;
    return count;
}

static Callee *callee_of(Inliner *inliner, LLVMValueRef call) {
    return map_get(&inliner->callees, called_function(call));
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

// Lists the functions that are not flat yet, each after those it calls. Returns false after an error.
static bool survey(Inliner *inliner, LLVMValueRef function, LLVMValueRef first_call, uint32_t depth) {
    Module *module = inliner->module;
    Callee *self = arena_new(module->arena, Callee);
    *self = (Callee){function, first_call, calls_with_bodies(module, function), .is_open = true};
    map_put(module->arena, &inliner->callees, function, self);
    vec_each(call, &self->calls) {
        const Callee *callee = callee_of(inliner, *call);
        if (depth == MOST_CALL_DEPTH) {
            report_error_at(module, *call, "calls nest more than %d deep", MOST_CALL_DEPTH);
            return false;
        }
        if (callee && callee->is_open) {
            report_error_at(module, *call, "recursive call to '%s'; GPU code cannot recurse",
                            name_of(callee->function));
            return false;
        }
        if (!callee && !survey(inliner, called_function(*call), *call, depth + 1))
            return false;
    }
    self->is_open = false;
    vec_push(module->arena, &inliner->pending, self);
    return true;
}

static void count_copies(Inliner *inliner) {
    vec_last(&inliner->pending)->copies = 1;
    for (uint32_t i = inliner->pending.count; i--;) {
        const Callee *caller = inliner->pending.items[i];
        vec_each(call, &caller->calls) {
            Callee *callee = callee_of(inliner, *call);
            callee->copies += caller->copies;
            if (callee->copies > MOST_INLINED_INSTRUCTIONS) // so that the sums cannot overflow
                callee->copies = MOST_INLINED_INSTRUCTIONS;
        }
    }
}

static bool is_within_limit(Module *module, LLVMValueRef call, uint64_t size) {
    if (size > MOST_INLINED_INSTRUCTIONS)
        report_error_at(module, call, "inlining makes more than %d instructions", MOST_INLINED_INSTRUCTIONS);
    return size <= MOST_INLINED_INSTRUCTIONS;
}

static bool is_called_once(LLVMValueRef function) {
    LLVMUseRef use = LLVMGetFirstUse(function);
    return !use || !LLVMGetNextUse(use);
}

// Its callees are flat already. Returns false after an error.
static bool flatten(Inliner *inliner, Callee *self) {
    Module *module = inliner->module;
    LLVMValueRef function = self->function;
    uint64_t total_size = 0;
    vec_each(call, &self->calls)
        if (!is_within_limit(module, *call, total_size += callee_of(inliner, *call)->size))
            return false;
    // Last first: each splits its block, and so moves only the instructions up to the next call.
    while (self->calls.count) {
        LLVMValueRef call = vec_pop(&self->calls), callee = called_function(call);
        if (!llvm_inline_call(call)) {
            report_error_at(module, call, "'%s' cannot be inlined", name_of(callee));
            return false;
        }
    }
    if (!is_called_once(function)) {
        promote_variables(module, function);
        if (inliner->may_simplify) {
            merge_common_values(module, function);
            if (has_branches(function))
                simplify_branches(module, function);
            if (self->copies >= MANY_COPIES)
                straighten_function(module, function);
        }
    }
    self->size = count_instructions(function);
    return self->size < LARGE_FUNCTION || !self->first_call ||
           is_within_limit(module, self->first_call, self->size * self->copies);
}

static bool flatten_entry(Inliner *inliner, LLVMValueRef function) {
    if (map_get(&inliner->callees, function))
        return true;
    inliner->pending.count = 0;
    if (!survey(inliner, function, NULL, 0))
        return false;
    count_copies(inliner);
    vec_each(callee, &inliner->pending)
        if (!flatten(inliner, *callee))
            return false;
    return true;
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

// What an exported function leaves in a variable is there for the next call.
static bool outlives_calls(Module *module, LLVMValueRef global) {
    each_use(use, global) {
        LLVMValueRef user = LLVMGetUser(use);
        const EntryPoint *entry = LLVMIsAInstruction(user) ? entry_of(module, function_of(user)) : NULL;
        if (entry && entry->stage == STAGE_LIBRARY)
            return true;
    }
    return false;
}

// Gives each entry point that uses a private global a variable of its own.
static void localize_global(Module *module, LLVMValueRef global) {
    llvm_expand_constant_users(global);
    if (outlives_calls(module, global))
        return;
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
    settle_minimum_integers(module);
    bool has_precise = module_uses(module, OP_PRECISE);
    Inliner inliner = {module, .may_simplify = !has_precise && !has_wave_operations(module) &&
                                               module->options->opt_level > OPT_DEBUG};
    vec_each(entry, &module->interface.entries)
        if (!flatten_entry(&inliner, entry->function) ||
            (entry->patch_function && !flatten_entry(&inliner, entry->patch_function)))
            return;
    drop_inlined_functions(module);
    localize_globals(module);
    each_function(function, module->llvm)
        if (!LLVMIsDeclaration(function))
            promote_variables(module, function);
    if (has_precise)
        settle_precise(module);
}

const Pass inline_all_pass = {"inline_all", inline_all, .gives = FORM_INLINED};
