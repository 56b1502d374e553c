// The AMD processors, and what Kiln needs to know of each.
#pragma once

#include "ir/module.h"

enum ProcessorFeature {
    HAS_XNACK = 1,
    HAS_SRAMECC = 2,
    LACKS_IMAGES = 4,
    LACKS_SAMPLING = 8,
    LACKS_GRAPHICS = 16,
    HAS_UNIFIED_REGISTERS = 32, // vector and accumulation registers share one file of 512
    HAS_LARGE_REGISTER_FILE = 64,
};

typedef struct Processor {
    const char *name;
    uint32_t generation; // 7 to 12
    uint32_t features;
} Processor;

const Processor *find_processor(const char *name); // or NULL

typedef struct Gpu {
    const Processor *processor;
    uint32_t wave_size;
    const char *features; // as LLVM spells them
} Gpu;

// Reads -mcpu and the wave size, or reports what is wrong with them.
bool choose_gpu(Module *module, Gpu *gpu);

// The same, once that has succeeded.
Gpu gpu_of(Module *module);
