// The names of a build's outputs, in Kiln's scheme or in ShaderMake's.
#pragma once

#include "tools/build/plan.h"

// Sets the permutation's stem and blob_stem.
void name_outputs(Arena *arena, const Plan *plan, Permutation *permutation);

// The file under the output folder.
const char *output_file(Arena *arena, const Plan *plan, const TargetRow *target, const char *stem);
