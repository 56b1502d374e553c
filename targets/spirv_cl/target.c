// SPIR-V for OpenCL, through LLVM's back end.
#include "targets/spirv_cl/target.h"

#include "ir/builtins/builtins.h"
#include "ir/builtins/software_textures.h"
#include "ir/passes/memory/buffers_to_pointers.h"
#include "ir/spirv_output.h"
#include "targets/spirv_cl/ops_to_opencl.h"
#include "targets/spirv_cl/passes.h"
#include "targets/spirv_cl/workarounds.h"

// clang-format off
static const PassStep PIPELINE[] = {
    {&check_opencl_stages_pass},
    STEPS_FOR_SHADERS,
    {&expand_math_pass, .applies = began_as_shaders},
    {&buffers_to_pointers_pass, .applies = began_as_shaders},
    {&software_textures_pass},
    {&inline_all_pass},
    {&mistranslated_builtins_pass},
    {&ops_to_opencl_pass},
    {&optimize_pass},
    {&refuse_undefined_functions_pass},
    {&settle_image_types_pass},
    {&lower_switch_pass}, // PoCL aborts on some switches inside loops, and not on their branches
    {&make_reducible_pass}, // OpenCL leaves it to each driver whether a loop may have two ways in
    {&avoid_back_end_faults_pass},
    {&describe_opencl_kernels_pass},
    {&generate_spirv_pass},
    {&repair_spirv_pass},
    {&list_opencl_requirements_pass},
    {&validate_for_opencl_pass, .applies = validates},
    {&disassemble_spirv_pass, .applies = wants_assembly},
    {0},
};
// clang-format on

const Target spirv_cl_target = {
    {.has_pointers = true, .has_opencl_builtins = true, .has_math = is_lowered_for_opencl}, PIPELINE};
