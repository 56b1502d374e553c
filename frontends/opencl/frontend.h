// OpenCL C 1.0 to 3.0, through Clang.
#pragma once

#include "ir/part.h"

extern const Frontend opencl_frontend;
