// Expresses what remains of a shader's operations with OpenCL's built-in functions.
#pragma once

#include "ir/pass.h"

extern const Pass ops_to_opencl_pass;
