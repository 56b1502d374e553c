// Expresses what remains of a shader's operations with OpenCL's built-in functions.
#pragma once

#include "ir/ops.h"
#include "ir/pass.h"

extern const Pass ops_to_opencl_pass;

// The arithmetic that the pass does better than expand_math.
bool is_lowered_for_opencl(Module *module, LLVMValueRef call);
