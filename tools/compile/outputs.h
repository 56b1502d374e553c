// One compilation from a file to files: the output, and all that the options ask for beside it.
#pragma once

#include "tools/common/command.h"

// A NULL options.output writes no main output. Nothing is written unless the compilation succeeds.
Status compile_to_files(Compilation *compilation, Request *request);

// The input's file name with another extension.
const char *name_after_input(Arena *arena, const Options *options, const char *extension);
