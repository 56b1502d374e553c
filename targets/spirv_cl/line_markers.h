// LLVM's SPIR-V back end writes no OpLine. So each line travels through it as a call to a function that
// does not exist, and the calls become OpLine afterwards.
#pragma once

#include "ir/module.h"

typedef struct LineMarkers {
    StringVec files;
    Vec(Location) places; // by a call's argument
} LineMarkers;

// Under -g. It then drops the module's debug information.
LineMarkers add_line_markers(Module *module);

Bytes markers_to_lines(Arena *arena, const LineMarkers *markers, Bytes binary);
