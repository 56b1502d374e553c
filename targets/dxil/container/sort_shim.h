// The C++ library's sort. The validator orders a signature's rows with it and compares bytes, so rows
// that tie must fall as they do there.
#pragma once

#include <llvm-c/ExternC.h>
#include <stdbool.h>
#include <stddef.h>

LLVM_C_EXTERN_C_BEGIN

void standard_sort(const void **items, size_t count, bool (*comes_before)(const void *, const void *));

LLVM_C_EXTERN_C_END
