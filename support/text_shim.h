// LLVM's Unicode conversion, which has no C API.
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// `data` starts with a byte order mark. Returns UTF-8 to be freed, or NULL if it is no UTF-16.
char *utf16_to_utf8(const char *data, size_t size, size_t *converted_size);

#ifdef __cplusplus
}
#endif
