// The Vulkan target's pipeline.
#include "targets/spirv/target.h"

#include "ir/passes/control_flow/loop_pins.h"
#include "ir/passes/legalize/expand_wave_partitions.h"
#include "ir/passes/legalize/legalize.h"
#include "ir/passes/legalize/record_prints.h"
#include "ir/passes/memory/flatten_memory.h"
#include "ir/passes/memory/pointers_to_buffers.h"
#include "ir/passes/passes.h"
#include "ir/spirv_output.h"
#include "targets/spirv/debug.h"
#include "targets/spirv/helper_lanes.h"
#include "targets/spirv/interface/bindings.h"
#include "targets/spirv/passes.h"
#include "targets/spirv/prepare.h"
#include "targets/spirv/rules.h"
#include "targets/spirv/writer.h"

static bool flattens_arrays(const Module *module) {
    return module->options->flattens_resource_arrays;
}

// A ticket cannot wait in a variable.
static bool needs_promotion(const Module *module) {
    return prunes_variables(module) || (module->options->opt_level <= OPT_DEBUG && has_nodes(module));
}

static bool has_variables(const Module *module) {
    return module->options->opt_level <= OPT_DEBUG && describes_source(module);
}

static bool types_its_atomics(const Module *module) {
    return module->target->types_its_atomics;
}

// clang-format off
static const PassStep PIPELINE[] = {
    {&drop_exports_pass},
    {&track_variables_pass, .applies = has_variables},
    {&inline_all_pass},
    {&optimize_pass},
    {&prune_variables_pass, .applies = prunes_variables},
    {&promote_unoptimized_pass, .applies = needs_promotion},
    {&flatten_resource_arrays_pass, .applies = flattens_arrays},
    {&resolve_handles_pass},
    {&pointers_to_buffers_pass},
    {&record_prints_pass},
    {&expand_math_pass},
    {&exclude_helper_lanes_pass},
    {&defer_discards_pass},
    {&expand_wave_partitions_pass},
    {&legalize_intrinsics_pass},
    {&flatten_memory_pass},
    {&legalize_types_pass},
    {&loop_signed_extremes_pass, .applies = types_its_atomics},
    {&split_wide_integers_pass, OPT_1, began_as_kernels},
    {&common_values_pass, OPT_1},
    {&release_loop_pins_pass},
    {&prepare_for_vulkan_pass},
    {&spread_minimum_precision_pass},
    {&mark_used_resources_pass},
    {&assign_bindings_pass},
    {&check_vulkan_rules_pass},
    {&write_spirv_pass},
    {&list_vulkan_requirements_pass},
    {&validate_for_vulkan_pass, .applies = validates},
    {&disassemble_spirv_pass, .applies = wants_assembly},
    {0},
};
// clang-format on

const Target spirv_target = {{.is_vulkan = true,
                              .has_descriptor_sets = true,
                              .has_spec_constants = true,
                              .lacks_image_borders = true,
                              .rounds_doubles = true,
                              .lacks_exact_fma = true,
                              .keeps_nesting = true,
                              .unrolls_by_hint = true,
                              .has_vector_variables = true,
                              .has_byte_stores = true,
                              .has_device_addresses = true,
                              .has_debug_copies = true,
                              .has_math = is_native_math},
                             PIPELINE};
