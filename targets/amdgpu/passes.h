// The AMDGPU target's own passes, in the order of its pipeline.
#pragma once

#include "ir/pass.h"

extern const Pass check_gpu_stages_pass, link_missing_math_pass;
// These come while the parameters are still those of buffers_to_pointers, and the address spaces the
// dialect's.
extern const Pass lower_texture_ops_pass, adopt_hsa_convention_pass, lower_graphics_stage_pass;
extern const Pass open_amdgpu_back_end_pass, lower_compute_ops_pass, lower_wave_ops_pass,
    lower_native_math_pass, optimize_for_gpu_pass, link_code_object_pass;

bool is_amdgpu_math(Module *module, LLVMValueRef call);
bool is_for_compute(const Module *module); // and not a vertex or pixel shader
