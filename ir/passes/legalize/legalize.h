// Reduces LLVM IR to what DXIL and Vulkan SPIR-V have.
#pragma once

#include "ir/pass.h"

// Rewrites the intrinsics that docs/shared-ir.md does not list, but for copies: flatten_memory and
// pointers_to_buffers take those.
extern const Pass legalize_intrinsics_pass;

// Leaves vectors of at most 4 components, and integers of 1, 32 or 64 bits, or 16 if the interface has
// native 16-bit types. Runs after flatten_memory.
extern const Pass legalize_types_pass;

// Leaves a kernel no 64-bit integers, unless it needs what pairs of words cannot do cheaply.
extern const Pass split_wide_integers_pass;
