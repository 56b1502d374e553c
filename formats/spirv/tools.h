// Validation and disassembly with SPIRV-Tools, for both kinds of SPIR-V.
#pragma once

#include "ir/module.h"

// Validates `binary` unless -Vd is given, and puts it in `output`, as text under -S. An invalid
// module is a fault of Kiln's own. `vulkan_version` is 10 to 13, or 0 for OpenCL.
void spirv_finish(Module *module, const void *binary, size_t size, uint32_t vulkan_version, Bytes *output);

// Returns the assembly, or NULL if `binary` is no SPIR-V.
const char *spirv_disassemble(Arena *arena, const void *binary, size_t size);

// Whether the linked parser gives up on the module, with `phrase` in its message.
bool spirv_parser_refuses(const uint32_t *words, size_t count, const char *phrase);
