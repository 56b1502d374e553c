// --passes: some of a target's passes, in place of its pipeline.
#pragma once

#include "ir/part.h"

// Makes a pipeline of the passes that `names` lists. Returns NULL, or why they cannot run so.
const char *choose_passes(Arena *arena, const Target *target, const char *names, const PassStep **pipeline);
