// AMD machine code: a linked HSA code object for compute, and an object to study for graphics stages.
#include "targets/amdgpu/target.h"

#include "ir/back_end/back_end.h"
#include "ir/back_end/unroll_hints.h"
#include "ir/passes/memory/buffers_to_pointers.h"
#include "support/platform/threads.h"
#include "targets/amdgpu/passes.h"

static void initialize_once(void) {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTarget();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUAsmPrinter();
    LLVMInitializeAMDGPUAsmParser(); // for inline assembly
}

void initialize_amdgpu_target(void) {
    static Once once = NEW_ONCE;
    do_once(&once, initialize_once);
}

static bool needs_linking(const Module *module) {
    return is_for_compute(module) && !wants_assembly(module);
}

// clang-format off
static const PassStep PIPELINE[] = {
    {&check_gpu_stages_pass},
    STEPS_FOR_SHADERS,
    {&expand_math_pass},
    {&buffers_to_pointers_pass},
    {&link_missing_math_pass},
    {&lower_texture_ops_pass},
    {&adopt_hsa_convention_pass},
    {&lower_graphics_stage_pass},
    {&bound_unroll_hints_pass},
    {&open_amdgpu_back_end_pass},
    {&lower_compute_ops_pass},
    {&lower_wave_ops_pass},
    {&lower_native_math_pass},
    {&guard_extreme_reductions_pass},
    {&optimize_for_gpu_pass},
    {&make_reducible_pass}, // the back end's own way to do this can mix up phis
    {&generate_code_pass},
    {&link_code_object_pass, .applies = needs_linking},
    {0},
};
// clang-format on

const Target amdgpu_target = {{.has_pointers = true, .has_math = is_amdgpu_math}, PIPELINE};
