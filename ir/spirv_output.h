// The last steps of both targets that write SPIR-V.
#pragma once

#include "ir/pass.h"

// An invalid output is a fault of Kiln's own. `vulkan_version` is 10 to 13, or 0 for no environment's rules.
void validate_spirv(Module *module, uint32_t vulkan_version);

extern const Pass disassemble_spirv_pass;
