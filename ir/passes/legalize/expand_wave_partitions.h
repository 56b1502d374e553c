// Rewrites wave_match and the wave_multi_ operations as loops over the partitions, and quad_vote as
// swaps, for targets that have only the basic wave operations.
#pragma once

#include "ir/pass.h"

extern const Pass expand_wave_partitions_pass;
