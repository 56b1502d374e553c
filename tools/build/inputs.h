// The source files of a build. Each is read once, so that all jobs see the same content.
#pragma once

#include "support/map.h"
#include "tools/build/digest.h"

typedef struct InputFile {
    const char *path;
    int error; // the errno of reading it, or 0. That a path is missing is an input too.
    Bytes content;
    Digest digest;
} InputFile;

// Zero-initialize all but the arena.
typedef struct InputFiles {
    Arena *arena;
    KeyMap by_path;
} InputFiles;

const InputFile *input_file(InputFiles *inputs, const char *path);

// Of the paths, each followed by a NUL, and of what the files hold now.
Digest digest_of_inputs(InputFiles *inputs, const char *paths, size_t size);
