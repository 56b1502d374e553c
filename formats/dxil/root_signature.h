// Root signatures 1.0 and 1.1: their language, their rules and the RTS0 part.
#pragma once

#include "formats/dxil/container.h"
#include "formats/dxil/register_class.h"
#include "support/diagnostics.h"

// Numbered as in Direct3D 12.
typedef enum RootParameterKind { ROOT_TABLE, ROOT_CONSTANTS, ROOT_CBV, ROOT_SRV, ROOT_UAV } RootParameterKind;

#define UNBOUNDED_RANGE UINT32_MAX

// Registers of one class. A root descriptor, a block of constants and a static sampler each have one.
typedef struct RootRange {
    RegisterClass register_class;
    uint32_t count, first_register, space, flags, table_offset;
} RootRange;

typedef struct RootParameter {
    RootParameterKind kind;
    uint32_t visibility, constant_count;
    Vec(RootRange) ranges;
} RootParameter;

typedef struct StaticSampler {
    uint32_t filter, address_u, address_v, address_w;
    float mip_bias;
    uint32_t max_anisotropy, comparison, border_color;
    float min_lod, max_lod;
    uint32_t first_register, space, visibility;
} StaticSampler;

typedef struct RootSignature {
    bool has_range_flags; // version 1.1
    uint32_t flags;
    Location location;
    Vec(RootParameter) parameters;
    Vec(StaticSampler) samplers;
} RootSignature;

enum {
    ROOT_DENIES_VERTEX = 0x2,
    ROOT_IS_LOCAL = 0x80,
    ROOT_DENIES_AMPLIFICATION = 0x100,
    ROOT_INDEXES_RESOURCE_HEAP = 0x400,
    ROOT_INDEXES_SAMPLER_HEAP = 0x800,
};
enum {
    RANGE_DESCRIPTORS_VOLATILE = 1,
    RANGE_DATA_VOLATILE = 2,
    RANGE_DATA_STATIC_WHILE_SET = 4,
    RANGE_DATA_STATIC = 8,
    RANGE_KEEPS_BOUNDS_CHECKS = 0x10000
};
enum {
    VISIBLE_TO_ALL,
    VISIBLE_TO_VERTEX,
    VISIBLE_TO_HULL,
    VISIBLE_TO_DOMAIN,
    VISIBLE_TO_GEOMETRY,
    VISIBLE_TO_PIXEL,
    VISIBLE_TO_AMPLIFICATION,
    VISIBLE_TO_MESH
};

// Adds what the text says to a signature whose first three fields are set. Returns false after reporting why
// it does not parse, or the first rule that it breaks.
bool parse_root_signature(Diagnostics *diagnostics, const char *text, RootSignature *signature);

// These return NULL where there is none. The second gives the words before a resource's name.
const char *problem_with_signature(Arena *arena, const RootSignature *signature);
const char *problem_with_binding(Arena *arena, const RootSignature *signature, uint32_t visibility,
                                 RootRange wanted, bool needs_table);

Bytes write_root_signature(Arena *arena, const RootSignature *signature);

// root_signature_reader.c. The two readers return false for a part that is damaged.

// A resource as the PSV0 part lists it.
typedef struct StateBinding {
    RootRange range;
    bool needs_table;
} StateBinding;

typedef Vec(StateBinding) StateBindings;

bool read_serialized_signature(Arena *arena, Bytes bytes, RootSignature *signature);
bool read_state_bindings(Arena *arena, const ContainerPart *state, StateBindings *bindings);
uint32_t visibility_of_kind(uint32_t kind); // of shader
// Checks a container's root signature, and against its shader if it has one. NULL if all is well.
const char *problem_with_root_part(Arena *arena, const Container *container);
