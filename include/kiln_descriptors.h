// How arrays of buffers, and software textures and samplers, lie in memory on targets with pointers.
// This header is both C and OpenCL C. Offsets count from the descriptor itself, so that a descriptor
// and its data can travel in one buffer, whatever address a device gives it.
#pragma once

#ifndef __OPENCL_C_VERSION__
#include <stdint.h>
#else
typedef long int64_t;
typedef uint uint32_t;
#endif

typedef struct KilnBufferDescriptor {
    int64_t data_offset, counter_offset;
    uint32_t size, unused;
} KilnBufferDescriptor;

// A 64-bit channel counts as two of 32 bits.
typedef enum KilnChannelKind {
    KILN_CHANNEL_FLOAT,
    KILN_CHANNEL_UNORM,
    KILN_CHANNEL_SNORM,
    KILN_CHANNEL_UINT,
    KILN_CHANNEL_SINT
} KilnChannelKind;

// Texels lie tightly, level after level, each level with all its layers. A cube has six layers.
typedef struct KilnTextureDescriptor {
    int64_t data_offset;
    uint32_t width, height, depth, layers, levels;
    uint32_t channels, channel_bytes, channel_kind;
} KilnTextureDescriptor;

typedef enum KilnAddressing {
    KILN_ADDRESSING_CLAMP,
    KILN_ADDRESSING_REPEAT,
    KILN_ADDRESSING_MIRROR,
    KILN_ADDRESSING_BORDER,
    KILN_ADDRESSING_MIRROR_ONCE
} KilnAddressing;

// The outcomes of comparing the reference with a texel.
enum { KILN_PASSES_IF_LESS = 1, KILN_PASSES_IF_EQUAL = 2, KILN_PASSES_IF_GREATER = 4 };

typedef struct KilnSamplerDescriptor {
    uint32_t linear_min, linear_mag, linear_mip, addressing, passes_if;
    float min_lod, max_lod, lod_bias;
} KilnSamplerDescriptor;
