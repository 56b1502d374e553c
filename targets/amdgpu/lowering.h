// The steps that turn the dialect into AMDGPU intrinsics.
#pragma once

#include "ir/back_end/lower_ops.h"
#include "ir/kernel_signature.h"
#include "targets/amdgpu/passes.h"
#include "targets/amdgpu/processors.h"

enum { AMD_FLAT = 0, AMD_GLOBAL = 1, AMD_LOCAL = 3, AMD_CONSTANT = 4, AMD_PRIVATE = 5 };

#define build_amd(module, name, result, ...) build_intrinsic(module, "llvm.amdgcn." name, result, __VA_ARGS__)

// Passes structs and samplers as the HSA runtime does.
void adopt_hsa_arguments(Module *module, EntryPoint *kernel);

// Each lane of a quad reads the lane that the two bits at its position in `pattern` name.
LLVMValueRef build_quad_permute(Module *module, LLVMValueRef value, uint32_t pattern);
