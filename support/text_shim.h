// LLVM's Unicode conversion, which has no C API.
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// `data` starts with a byte order mark. Returns UTF-8 to be freed, or NULL if it is no UTF-16.
char *utf16_to_utf8(const char *data, size_t size, size_t *converted_size);

// Returns UTF-8 to be freed, or NULL if the text is no Unicode.
char *wide_to_utf8(const wchar_t *text, size_t length);

// `wide` has room for a character for each byte, and is zeroed. It ends where the text stops being UTF-8.
void utf8_to_wide(const char *text, wchar_t *wide);

#ifdef __cplusplus
}
#endif
