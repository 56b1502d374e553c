// Sums, products and their kin over the lanes of a wave.
#pragma once

#include "targets/amdgpu/lowering.h"

#define QUAD_PATTERN(a, b, c, d) ((a) | (b) << 2 | (c) << 4 | (d) << 6)

enum { MAX_COMPONENTS = 4 };

LLVMValueRef build_reduction_step(Module *module, Reduction reduction, LLVMValueRef a, LLVMValueRef b);

// For wave_reduce and wave_prefix on 32-bit values, from gfx8 on: five or six steps, whatever the lanes.
LLVMValueRef reduce_in_steps(Module *module, LLVMValueRef call, Reduction reduction);
