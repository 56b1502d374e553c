// The files that give a DXIL container parts, and those that take parts out of it.
#pragma once

#include "tools/common/command.h"

typedef struct File {
    const char *path;
    Bytes content;
} File;

typedef Vec(File) Files;

// Puts the content of -setrootsignature and -setprivate into the options.
Status read_given_parts(Arena *arena, Request *request);

// Reports `lack` if there is a path but no content.
void add_file(Compilation *compilation, Files *files, const char *path, Bytes content, const char *lack);

// Serves -getprivate and -verifyrootsignature. Returns what the main output is to hold.
Bytes take_parts(Compilation *compilation, const Request *request, Bytes binary, Files *files);

// Serves -Fd, -Fre, -Frs and -Fsh from a container that was not just compiled.
void take_side_outputs(Compilation *compilation, const Request *request, Bytes binary, Files *files);
