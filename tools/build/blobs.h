// ShaderMake's other outputs: a blob with all permutations of a shader, and each file as a C header.
#pragma once

#include "tools/build/jobs.h"

// Leaves out a blob that lacks a permutation. Returns whether there was no error.
bool write_blobs_and_headers(const Jobs *jobs);
