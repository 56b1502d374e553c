// The DXIL target's pipeline.
#include "targets/dxil/target.h"

#include "ir/debug/variables.h"
#include "ir/passes/control_flow/loop_pins.h"
#include "ir/passes/legalize/legalize.h"
#include "ir/passes/legalize/record_prints.h"
#include "ir/passes/memory/flatten_memory.h"
#include "ir/passes/memory/pointers_to_buffers.h"
#include "ir/passes/passes.h"
#include "targets/dxil/passes.h"
#include "targets/dxil/translate/translator.h"

static bool is_root_signature(const Module *module) {
    return module->interface.root_signature != NULL;
}

static bool is_library(const Module *module) {
    return module->interface.is_library;
}

static bool is_unoptimized(const Module *module) {
    return module->options->opt_level <= OPT_DEBUG;
}

static bool has_variables(const Module *module) {
    return is_unoptimized(module) && module->options->debug_info;
}

// clang-format off
static const PassStep PIPELINE[] = {
    {&write_root_signature_pass, .applies = is_root_signature, .is_last = true},
    {&track_variables_pass, .applies = has_variables},
    {&inline_all_pass},
    {&fold_spec_constants_pass},
    {&optimize_pass},
    {&prune_variables_pass, .applies = prunes_variables},
    {&promote_unoptimized_pass, .applies = is_unoptimized},
    {&number_passed_handles_pass, .applies = is_library},
    {&resolve_handles_pass},
    {&pointers_to_buffers_pass},
    {&record_prints_pass},
    {&settle_shader_model_pass},
    {&lower_buffer_paths_pass},
    {&expand_math_pass},
    {&legalize_intrinsics_pass},
    {&flatten_memory_pass},
    {&legalize_types_pass},
    {&split_wide_integers_pass, OPT_1, began_as_kernels},
    {&release_loop_pins_pass},
    {&spread_minimum_precision_pass},
    {&narrow_minimum_precision_pass},
    {&mark_used_resources_pass},
    {&translate_to_dxil_pass},
    {&describe_dxil_pass},
    {&check_dxil_rules_pass, .applies = validates},
    {&write_container_pass},
    {&disassemble_dxil_pass, .applies = wants_assembly},
    {0},
};
// clang-format on

const Target dxil_target = {{.lacks_exact_fma = true,
                             .has_minimum_precision = true,
                             .needs_one_entry = true,
                             .keeps_nesting = true,
                             .has_math = is_dxil_math},
                            PIPELINE};
