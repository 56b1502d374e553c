// DXIL as text.
#pragma once

#include "support/vec.h"

// Appends a container's module, or bare bitcode, as LLVM 22 reads it. Returns NULL, or what is wrong.
const char *disassemble_dxil(Arena *arena, const char *data, size_t size, Bytes *text);
