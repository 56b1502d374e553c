// For a library that reads and writes only by path.
#pragma once

#include "support/escape.h"
#include "support/vec.h"

typedef void PathWork(void *user, const char *input, const char *output);

// Calls `work` with a path that holds `input`, and appends to `output` what it writes to the other one.
// Neither path is left behind, also after an escape. On failure, errno says why.
bool lend_paths(Arena *arena, Bytes input, Bytes *output, PathWork *work, void *user);
