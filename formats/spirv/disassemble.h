// SPIR-V as text, by SPIRV-Tools.
#pragma once

#include "support/vec.h"

// Returns the assembly, or NULL if `binary` is no SPIR-V.
const char *spirv_disassemble(Arena *arena, const void *binary, size_t size);
