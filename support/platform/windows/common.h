// What the files of the Windows side share.
#pragma once

#include "support/vec.h"

#define WIN32_LEAN_AND_MEAN
#define NOGDI
#include <windows.h>

wchar_t *to_wide(Arena *arena, const char *text);
char *to_utf8(Arena *arena, const wchar_t *text);
char *path_to_utf8(Arena *arena, const wchar_t *path); // with slashes

// In the form that has no limit of 260 characters, where it needs that.
wchar_t *path_to_wide(Arena *arena, const char *path);

// Sets errno from GetLastError unless the call succeeded, and returns whether it did.
bool checked(bool has_succeeded);

// The words as one line, which the C runtime of a child splits into the same words.
wchar_t *command_line_of(Arena *arena, const StringVec *words);
