// zlib's decompression, as LLVM has it linked.
#pragma once

#include <llvm-c/ExternC.h>
#include <stdbool.h>
#include <stddef.h>

LLVM_C_EXTERN_C_BEGIN

// Returns whether the data gives exactly `size` bytes.
bool inflate_bytes(const char *data, size_t data_size, char *result, size_t size);

LLVM_C_EXTERN_C_END
