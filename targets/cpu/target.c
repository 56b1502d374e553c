// Native object files, with the entry convention of kiln_cpu.h.
#include "targets/cpu/target.h"

#include "ir/back_end/back_end.h"
#include "ir/back_end/unroll_hints.h"
#include "ir/builtins/printf.h"
#include "ir/builtins/software_textures.h"
#include "ir/passes/legalize/expand_wave_partitions.h"
#include "ir/passes/memory/buffers_to_pointers.h"
#include "support/platform/threads.h"
#include "targets/cpu/check/instrument.h"
#include "targets/cpu/group_function.h"
#include "targets/cpu/passes.h"

static void initialize_once(void) {
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
}

void initialize_native_target(void) {
    static Once once = NEW_ONCE;
    do_once(&once, initialize_once);
}

static bool checks_bounds(const Module *module) {
    return (began_as_shaders(module) || module->options->check_bounds) && !module->options->checks;
}

static bool counts_lines(const Module *module) {
    return module->options->counts_lines;
}

static bool is_checked(const Module *module) {
    return module->options->checks;
}

static bool is_checked_shader(const Module *module) {
    return is_checked(module) && began_as_shaders(module);
}

// Even at -O0 the optimizer unrolls what is marked, and the variables that the checker watches go with that.
static bool optimizes_shader(const Module *module) {
    return began_as_shaders(module) && (!is_checked(module) || module->options->opt_level > OPT_DEBUG);
}

static bool has_waves(const Module *module) {
    return began_as_shaders(module) || module_uses_any((Module *)module, FAMILIES_OF_WAVES);
}

static bool has_lanes(const Module *module) {
    const GroupFunctions *groups = module->target_state;
    vec_each(group, groups)
        if (group->has_lanes)
            return true;
    return false;
}

// clang-format off
static const PassStep PIPELINE[] = {
    {&choose_processor_pass},
    {&disarm_division_pass, .applies = began_as_kernels},
    {&count_lines_pass, .applies = counts_lines},
    {&fold_spec_constants_pass, .applies = began_as_shaders},
    {&inline_all_pass, .applies = began_as_shaders},
    {&optimize_pass, .applies = optimizes_shader},
    {&resolve_handles_pass, .applies = began_as_shaders},
    {&record_prints_pass, .applies = began_as_shaders},
    {&check_paths_pass, .applies = is_checked_shader},
    {&lower_buffer_paths_pass, .applies = began_as_shaders},
    {&mark_used_resources_pass, .applies = began_as_shaders},
    {&check_code_pass, .applies = is_checked},
    {&expand_math_pass},
    {&expand_wave_partitions_pass},
    {&buffers_to_pointers_pass},
    {&check_bounds_pass, .applies = checks_bounds},
    {&declare_work_item_pass, .applies = is_for_debugger},
    {&call_c_printf_pass},
    {&software_textures_pass},
    {&adopt_entry_convention_pass},
    {&meet_at_wave_ops_pass, .applies = has_waves},
    {&lower_launch_ops_pass},
    {&form_lanes_pass, .applies = has_lanes},
    {&bound_unroll_hints_pass},
    {&open_cpu_back_end_pass},
    {&simplify_work_item_pass},
    {&form_work_item_loops_pass},
    {&shape_loops_pass},
    {&pin_variable_addresses_pass, .applies = is_for_debugger},
    {&guard_extreme_reductions_pass, OPT_1},
    {&vectorize_pass, OPT_1},
    {&flush_denormals_pass},
    {&generate_code_pass},
    {0},
};
// clang-format on

const Target cpu_target = {{.has_pointers = true}, PIPELINE};
