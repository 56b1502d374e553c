// The functions of the GNU C library that Kiln uses and Windows lacks. Every file gets this header first.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

char *strsep(char **rest, const char *separators);
char *strcasestr(const char *text, const char *wanted);

#ifdef __cplusplus
}
#endif
