// SPIR-V for OpenCL, through LLVM's back end.
#pragma once

#include "ir/part.h"

extern const Target spirv_cl_target;
