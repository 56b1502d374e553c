// Counts how often each block runs, and notes the source lines in it.
//
//     before:  if (x) { a(); }
//     after:   count(0); if (x) { count(1); a(); }
#include "targets/cpu/check/instrument.h"

#include "targets/cpu/group_function.h"

#include <llvm-c/DebugInfo.h>

static LineInstance *instance_of(Module *module, KeyMap *instances, LLVMValueRef instruction) {
    uint32_t line = line_of(module, location_of(module, instruction));
    const uintptr_t key[] = {line, (uintptr_t)function_of(instruction),
                             (uintptr_t)LLVMDILocationGetInlinedAt(LLVMInstructionGetDebugLoc(instruction))};
    LineInstance *instance = keymap_get(instances, key, sizeof key);
    if (!instance) {
        instance = arena_copy(module->arena, &(LineInstance){line, .only_jumps = true}, sizeof *instance);
        keymap_put(module->arena, instances, key, sizeof key, instance);
        vec_push(module->arena, &module->check_plan->instances, instance);
    }
    return instance;
}

// A jump often has the line of whatever came before it, or of an operator such as ||, so it counts only on a
// line with nothing else.
static void count_block(Module *module, KeyMap *instances, LLVMBasicBlockRef block) {
    uint32_t counter = module->check_plan->counter_count++;
    each_instruction(instruction, block) {
        if (!LLVMGetDebugLocLine(instruction) || LLVMIsAPHINode(instruction) ||
            LLVMIsAAllocaInst(instruction) || LLVMIsAUnreachableInst(instruction))
            continue;
        LineInstance *instance = instance_of(module, instances, instruction);
        bool is_jump = LLVMIsABranchInst(instruction);
        if (instance->only_jumps && !is_jump)
            *instance = (LineInstance){instance->line};
        if (instance->only_jumps == is_jump &&
            (!instance->counters.count || vec_last(&instance->counters) != counter))
            vec_push(module->arena, &instance->counters, counter);
    }
    LLVMValueRef first = first_after_phis(block);
    while (LLVMIsAAllocaInst(first))
        first = LLVMGetNextInstruction(first);
    position_before(module, first);
    call_hook(module, HOOK_COUNT, const_i32(module, counter));
}

static void count_lines(Module *module) {
    KeyMap instances = {0};
    check_plan_of(module);
    each_function(function, module->llvm)
        if (LLVMGetSubprogram(function) || entry_of(module, function))
            each_block(block, function)
                count_block(module, &instances, block);
    if (module->options->counts_lines && !module->check_plan->instances.count)
        report_error(
            module->diagnostics, (Location){.file = module->options->input},
            "--coverage needs source lines, which DXIL has if it is compiled with -Zi -Qembed_debug");
}

const Pass count_lines_pass = {"count_lines", count_lines};
