// LLD's ELF linker, in process.
#pragma once

#include <llvm-c/Types.h>
#include <stdbool.h>
#include <stddef.h>

// *result is the shared object, or on failure the cause.
bool lld_link(const void *object, size_t size, LLVMMemoryBufferRef *result);
