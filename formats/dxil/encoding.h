// The numbers by which DXIL's metadata describes resources, signatures and entry points.
#pragma once

#include "ir/interface.h"

typedef enum DxResourceKind {
    DXR_INVALID,
    DXR_TEXTURE_1D,
    DXR_TEXTURE_2D,
    DXR_TEXTURE_2D_MS,
    DXR_TEXTURE_3D,
    DXR_TEXTURE_CUBE,
    DXR_TEXTURE_1D_ARRAY,
    DXR_TEXTURE_2D_ARRAY,
    DXR_TEXTURE_2D_MS_ARRAY,
    DXR_TEXTURE_CUBE_ARRAY,
    DXR_TYPED_BUFFER,
    DXR_RAW_BUFFER,
    DXR_STRUCTURED_BUFFER,
    DXR_CONSTANT_BUFFER,
    DXR_SAMPLER,
    DXR_TEXTURE_BUFFER,
    DXR_ACCELERATION_STRUCTURE,
    DXR_FEEDBACK_2D,
    DXR_FEEDBACK_2D_ARRAY,
    DXR_COUNT
} DxResourceKind;

typedef enum ComponentType {
    COMPONENT_INVALID,
    COMPONENT_I1,
    COMPONENT_I16,
    COMPONENT_U16,
    COMPONENT_I32,
    COMPONENT_U32,
    COMPONENT_I64,
    COMPONENT_U64,
    COMPONENT_F16,
    COMPONENT_F32,
    COMPONENT_F64,
    COMPONENT_SNORM_F16,
    COMPONENT_UNORM_F16,
    COMPONENT_SNORM_F32,
    COMPONENT_UNORM_F32,
    COMPONENT_SNORM_F64,
    COMPONENT_UNORM_F64,
} ComponentType;

typedef enum Interpolation {
    INTERPOLATE_UNDEFINED,
    INTERPOLATE_CONSTANT,
    INTERPOLATE_LINEAR,
    INTERPOLATE_CENTROID,
    INTERPOLATE_NOPERSPECTIVE,
    INTERPOLATE_NOPERSPECTIVE_CENTROID,
    INTERPOLATE_SAMPLE,
    INTERPOLATE_NOPERSPECTIVE_SAMPLE,
} Interpolation;

// The first word of annotateHandle's properties, above the kind.
enum {
    PROPERTY_WRITABLE = 1 << 12,
    PROPERTY_ORDERED = 1 << 13,
    PROPERTY_COHERENT = 1 << 14,
    PROPERTY_COMPARES_OR_COUNTS = 1 << 15
};

// Keys of the lists of tags and values.
enum { RESOURCE_TAG_COMPONENT, RESOURCE_TAG_STRIDE, RESOURCE_TAG_FEEDBACK, RESOURCE_TAG_ATOMIC_64 };
enum { ELEMENT_TAG_STREAM, ELEMENT_TAG_INDEXED_MASK = 2, ELEMENT_TAG_USED_MASK };
enum {
    FIELD_TAG_MATRIX = 2,
    FIELD_TAG_OFFSET,
    FIELD_TAG_NAME = 6,
    FIELD_TAG_COMPONENT,
    FIELD_TAG_IS_USED = 9
};
enum { ANNOTATES_STRUCTS, ANNOTATES_FUNCTIONS };
enum {
    ENTRY_TAG_FLAGS,
    ENTRY_TAG_GEOMETRY,
    ENTRY_TAG_DOMAIN,
    ENTRY_TAG_HULL,
    ENTRY_TAG_GROUP_SIZE,
    ENTRY_TAG_AUTO_BINDING_SPACE,
    ENTRY_TAG_PAYLOAD_SIZE,
    ENTRY_TAG_ATTRIBUTES_SIZE,
    ENTRY_TAG_KIND,
    ENTRY_TAG_MESH,
    ENTRY_TAG_AMPLIFICATION,
    ENTRY_TAG_WAVE_SIZE,
    ENTRY_TAG_ROOT_SIGNATURE,
    ENTRY_TAG_WAVE_SIZE_RANGE = 23,
};

// The fields of a record of dx.entryPoints.
enum { ENTRY_FUNCTION, ENTRY_NAME, ENTRY_SIGNATURES, ENTRY_RESOURCES, ENTRY_TAGS };
enum { MATRIX_ROW_MAJOR = 1, MATRIX_COLUMN_MAJOR };
enum { INPUT_PRIMITIVE_PATCH_BASE = 7 }; // plus the number of control points

// The zero whose test guards a block that must stay in its loop, and two attributes of entry points.
#define BREAK_CONDITION "dx.break.cond"
#define HELPER_LANES_ATTRIBUTE "waveops-include-helper-lanes"
#define DENORMAL_ATTRIBUTE "fp32-denorm-mode"

// name, bit among the entry point's shader flags, bit in the SFI0 part or -1
// clang-format off
#define EACH_SHADER_FLAG(X) \
    X(UNOPTIMIZED, 0, -1) \
    X(DOUBLES, 2, 0) \
    X(EARLY_DEPTH_STENCIL, 3, -1) \
    X(RAW_BUFFERS, 4, -1) \
    X(LOW_PRECISION, 5, -1) \
    X(DOUBLE_EXTENSIONS, 6, 5) \
    X(MSAD, 7, 6) \
    X(ALL_RESOURCES_BOUND, 8, -1) \
    X(EARLY_ARRAY_INDEX, 9, 13) \
    X(INNER_COVERAGE, 10, 10) \
    X(STENCIL_REF, 11, 9) \
    X(TILED_RESOURCES, 12, 8) \
    X(TYPED_UAV_LOADS, 13, 11) \
    X(MANY_UAVS, 15, 3) \
    X(UAVS_AT_EVERY_STAGE, 16, 2) \
    X(ORDERED_VIEWS, 18, 12) \
    X(WAVES, 19, 14) \
    X(INT64, 20, 15) \
    X(VIEW_ID, 21, 16) \
    X(BARYCENTRICS, 22, 17) \
    X(NATIVE_16_BITS, 23, -1) \
    X(SHADING_RATE, 24, 19) \
    X(RAY_TRACING_1_1, 25, 20) \
    X(SAMPLER_FEEDBACK, 26, 21) \
    X(TYPED_ATOMIC_64, 27, 22) \
    X(SHARED_ATOMIC_64, 28, 23) \
    X(MESH_DERIVATIVES, 29, 24) \
    X(RESOURCE_HEAP, 30, 25) \
    X(SAMPLER_HEAP, 31, 26) \
    X(HEAP_ATOMIC_64, 32, 28) \
    X(UNALIASED_RESOURCES, 33, -1) \
    X(ADVANCED_TEXTURES, 34, 29) \
    X(WRITABLE_MULTISAMPLING, 35, 30) \
    X(COMPARE_GRADIENT_OR_BIAS, 37, 31) \
    X(COMMAND_INFO, 38, 32) \
    X(DERIVATIVES, 39, 40) \
    X(NEEDS_GROUP, 40, 41)
// clang-format on

#define X(name, bit, feature) FLAG_BIT_##name = bit,
enum { EACH_SHADER_FLAG(X) };
#undef X
#define SHADER_FLAG(name) ((uint64_t)1 << FLAG_BIT_##name)

DxResourceKind encode_resource_kind(const Resource *resource);
// Sets the resource's kind and shape. Returns false for an unknown kind.
bool decode_resource_kind(uint64_t kind, Resource *resource);

ComponentType encode_component(Scalar scalar);
Scalar decode_component(uint64_t component, bool has_native_16_bits); // SCALAR_VOID if unknown

// The places where the metadata names a primitive, each with its own numbers.
typedef enum PrimitiveRole {
    GEOMETRY_INPUT,
    GEOMETRY_OUTPUT,
    TESSELLATOR_OUTPUT,
    MESH_OUTPUT,
    PRIMITIVE_ROLE_COUNT
} PrimitiveRole;

uint32_t encode_primitive(PrimitiveRole role, Primitive primitive);
Primitive decode_primitive(PrimitiveRole role, uint64_t number);
