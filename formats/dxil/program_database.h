// Wraps the debug container in a PDB file: a multi-stream file whose sixth stream is the container.
#pragma once

#include "formats/dxil/digest.h"
#include "support/vec.h"

Bytes write_program_database(Arena *arena, Bytes container, Digest identity);
