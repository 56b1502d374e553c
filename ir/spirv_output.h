// The last steps of both targets that write SPIR-V.
#pragma once

#include "ir/pass.h"

// Validates `binary` unless -Vd is given, and puts it in `output`, as text under -S. An invalid
// module is a fault of Kiln's own. `vulkan_version` is 10 to 13, or 0 for OpenCL.
void spirv_finish(Module *module, const void *binary, size_t size, uint32_t vulkan_version, Bytes *output);
