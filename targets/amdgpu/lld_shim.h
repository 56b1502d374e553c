// LLD's ELF linker, in process.
#pragma once

#include <llvm-c/Types.h>
#include <stdbool.h>

// Links the open file `input` through a pipe, whose ends it closes.
// *result is the shared object, or on failure the cause.
bool lld_link(int input, const int ends[2], LLVMMemoryBufferRef *result);
