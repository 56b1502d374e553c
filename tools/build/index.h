// index.json, which maps each permutation that has an output to its file.
#pragma once

#include "tools/build/jobs.h"

#define INDEX_FILE "index.json"

bool write_index(const Jobs *jobs);
