// Gives OpenCL C's built-in functions a meaning in the shared IR.
#pragma once

#include "ir/pass.h"

// Inlines the kernels' own calls, then turns each call to a built-in into operations, or links the
// library function that it needs. An image argument gains a resource, and a sampler argument becomes
// a value of SAMPLER_* bits. A function that is neither defined nor built in is an error.
extern const Pass link_builtins_pass;

// For a back end that lacks them: `names` are intrinsics on floats ("atan2") that libclc has too.
void replace_intrinsics_with_libclc(Module *module, const char *const *names, size_t count);

// For a target that keeps the built-ins, after inlining. The first replaces those that LLVM's SPIR-V
// back end translates wrongly. The second gives each image argument the texel type of its uses.
extern const Pass mistranslated_builtins_pass;
extern const Pass settle_image_types_pass;

// Metadata on the fence that a sub-group passes after it has met, for the checker of races.
#define ENDS_SUB_GROUP_BARRIER "kiln.sub_group_barrier"
