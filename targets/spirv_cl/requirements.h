// What a module needs of an OpenCL device.
#pragma once

#include "ir/module.h"

// Records the version of SPIR-V, and the extensions and OpenCL 3.0 features.
void record_opencl_requirements(Module *module, Bytes binary);
