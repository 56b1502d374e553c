// How many waves of a kernel fit on one SIMD at once, and what keeps it from more.
#pragma once

#include "targets/amdgpu/processors.h"

typedef struct KernelNeeds {
    uint32_t wave_size, vgprs, sgprs, lds_bytes;
    uint32_t group_items; // 0 for a graphics stage
    bool spans_two_units; // a group runs on a work-group processor, not on one compute unit
} KernelNeeds;

typedef struct Occupancy {
    uint32_t waves, most_waves;
    const char *limit; // "vgprs", "sgprs", "lds", "group size", or "none"
} Occupancy;

Occupancy occupancy_of(const Processor *processor, KernelNeeds needs);
