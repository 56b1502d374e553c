// The parts of a DXIL container that come from files, which each caller reads in its own way.
#pragma once

#include "driver/option_table.h"

// Each returns NULL, or what is wrong.
const char *problem_with_part_options(const Request *request);
const char *root_signature_in(Arena *arena, Bytes file, Bytes *signature); // of any container that has one
// Takes the content of the files that -setrootsignature and -setprivate name, where they are given.
const char *give_parts(Arena *arena, Request *request, Bytes root_signature, Bytes private_data);
