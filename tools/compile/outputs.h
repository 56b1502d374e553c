// One compilation from a file to files: the output, and all that the options ask for beside it.
#pragma once

#include "tools/compile/container_files.h"

// A NULL options.output writes no main output. Nothing is written unless the compilation succeeds.
// `source` has no items where the input is yet to be read.
Status compile_to_files(Compilation *compilation, Request *request, Bytes source);

// The same outputs of a binary that is there already.
Status write_from_binary(Compilation *compilation, const Request *request, Bytes binary, Bytes listing);

bool names_an_output(const Request *request); // without one, dxc prints a listing

// The input's file name with another extension.
const char *name_after_input(Arena *arena, const Options *options, const char *extension);
