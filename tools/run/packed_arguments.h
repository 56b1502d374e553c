// A launch's data as the arguments of a kernel, for the devices whose targets have pointers.
#pragma once

#include "tools/run/device.h"

typedef struct ResultRange {
    void *destination;
    size_t offset, size;
} ResultRange;

// A copy of the data, aligned for any type. Arguments that were given the same datum share one.
typedef struct Block {
    char *bytes; // NULL for local memory, and for a null pointer
    size_t size;
    Vec(ResultRange) results;
    const Datum *datum;
    void *handle; // for the device to use
} Block;

// Returns a block for each of the entry point's arguments: a value, or the memory that it points at.
// With `has_images`, a kernel's image is its bare texels; otherwise they follow a descriptor.
Block **pack_arguments(const Launch *launch, bool has_images);

// Copies what the kernel may have written back to the launch's data.
void unpack_results(const Launch *launch, Block **blocks);

void *allocate_aligned(Arena *arena, size_t size);
