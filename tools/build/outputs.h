// Writes a build's files so that their times change only with their content.
#pragma once

#include "support/vec.h"

// Makes the folders that it needs. On failure, errno says why.
bool update_file(Arena *arena, const char *path, const void *data, size_t size);

// The same, but it prints why it failed.
bool update_output(Arena *arena, const char *path, const void *data, size_t size);
