// Which of DXIL's numbers and operations stand for what in the shared IR, in both directions.
#pragma once

#include "formats/dxil/encoding.h"
#include "formats/dxil/opcodes.h"
#include "ir/ops.h"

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

ShaderKind shader_kind(Stage stage);
Stage stage_of_kind(uint64_t kind); // STAGE_LIBRARY for an unknown one

// An operation that applies to each component, and the LLVM intrinsic that means the same.
typedef struct IntrinsicOp {
    const char *name; // without "llvm."
    DxOp op;
    bool takes_doubles;
} IntrinsicOp;

// Ends with a NULL name.
extern const IntrinsicOp dxil_intrinsics[];

// The operations that read a RayValue: in a ray tracing stage, and from a query.
typedef struct RayValueOps {
    DxOp stage, candidate, committed;
} RayValueOps;

extern const RayValueOps dxil_ray_values[RAY_VALUE_COUNT];

// The operation that gives a system value where no signature element does; or DXOP_NONE.
extern const DxOp dxil_system_values[SV_COUNT];

// How the wave operations spell a Reduction.
typedef struct WaveReduction {
    uint8_t operation, multi_prefix_operation;
    bool is_unsigned, is_bitwise;
} WaveReduction;

extern const WaveReduction dxil_reductions[REDUCE_XOR + 1];
