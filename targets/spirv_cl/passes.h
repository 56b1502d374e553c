// The OpenCL target's passes that need no header of their own.
#pragma once

#include "ir/pass.h"

extern const Pass check_opencl_stages_pass, refuse_undefined_functions_pass, describe_opencl_kernels_pass,
    generate_spirv_pass, repair_spirv_pass, list_opencl_requirements_pass, validate_for_opencl_pass;
