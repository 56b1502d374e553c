// What debug information keeps of a compilation: its files and its arguments.
#pragma once

#include "formats/dxil/container.h"
#include "support/sources.h"

typedef struct DebugSources {
    Bytes whole;         // the container, out of its PDB if it came in one; or empty
    Container container; // the same
    Vec(SourceFile) files;
    const char *main_file; // or NULL
    StringVec arguments;
    bool has_module; // and not only the sources
} DebugSources;

// Takes a PDB, a container or the content of an ILDB part, from dxc or from Kiln. Returns NULL, or what is
// wrong. Having no debug information is not wrong.
const char *read_debug_sources(Arena *arena, Bytes input, DebugSources *sources);
