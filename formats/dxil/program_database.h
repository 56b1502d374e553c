// A PDB file: a multi-stream file whose sixth stream is the debug container.
#pragma once

#include "formats/dxil/digest.h"
#include "support/vec.h"

Bytes write_program_database(Arena *arena, Bytes container, Digest identity);

bool is_program_database(Bytes file);
// Returns false if the file is damaged.
bool read_program_database(Arena *arena, Bytes file, Bytes *container, Digest *identity);
