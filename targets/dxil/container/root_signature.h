// Root signatures 1.0 and 1.1: their language, their rules and the RTS0 part.
#pragma once

#include "ir/module.h"

// Numbered as in Direct3D 12.
typedef enum RootParameterKind { ROOT_TABLE, ROOT_CONSTANTS, ROOT_CBV, ROOT_SRV, ROOT_UAV } RootParameterKind;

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

// Parses and checks the text, or reports why not and returns false.
bool parse_root_signature(Module *module, const char *text, Location location, bool is_local,
                          RootSignature *signature);

// Reports the first rule that the signature breaks, and returns whether it breaks none.
bool check_root_signature(Module *module, const RootSignature *signature);

// Reports it if the signature does not bind a resource that `stage` uses.
void check_root_binding(Module *module, const RootSignature *signature, Stage stage,
                        const Resource *resource);

Bytes write_root_signature(Arena *arena, const RootSignature *signature);

// Text that binds a kernel's resources: its values by a root descriptor, and the rest by one table.
const char *root_signature_for_kernel(Module *module, const EntryPoint *kernel);
