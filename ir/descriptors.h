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

typedef struct BufferDescriptor {
    int64_t data_offset, counter_offset;
    uint32_t size, unused;
} BufferDescriptor;

// A 64-bit channel counts as two of 32 bits.
typedef enum ChannelKind {
    CHANNEL_FLOAT,
    CHANNEL_UNORM,
    CHANNEL_SNORM,
    CHANNEL_UINT,
    CHANNEL_SINT
} ChannelKind;

// Texels lie tightly, level after level, each level with all its layers. A cube has six layers.
typedef struct TextureDescriptor {
    int64_t data_offset;
    uint32_t width, height, depth, layers, levels;
    uint32_t channels, channel_bytes, channel_kind;
} TextureDescriptor;

typedef enum Addressing {
    ADDRESSING_CLAMP,
    ADDRESSING_REPEAT,
    ADDRESSING_MIRROR,
    ADDRESSING_BORDER,
    ADDRESSING_MIRROR_ONCE
} Addressing;

// The outcomes of comparing the reference with a texel.
enum { PASSES_IF_LESS = 1, PASSES_IF_EQUAL = 2, PASSES_IF_GREATER = 4 };

typedef struct SamplerDescriptor {
    uint32_t linear_min, linear_mag, linear_mip, addressing, passes_if;
    float min_lod, max_lod, lod_bias;
} SamplerDescriptor;

enum { CUBE_FACES = 6 };

// What a shader's source fixes about a sample or a gather, as Kiln tells the texture library.
enum { FORM_AXES_MASK = 3, FORM_IS_CUBE = 4, FORM_COMPARES = 8 };
