// The intrinsics that belong to a stage: barriers, derivatives, interpolation, meshes and streams.
#include "frontends/hlsl/intrinsics/intrinsic.h"

#define DERIVATIVE(name, derivative) {name, "T: T", LOWER_OP, ELEMENTS_FLOATS, .op = derivative}
#define BARRIERS(name, memory) \
    {name "MemoryBarrier", "void:", LOWER_OP_WITH_CONSTANT, .op = OP_BARRIER, .constant = (memory)}, { \
        name "MemoryBarrierWithGroupSync", "void:", LOWER_OP_WITH_CONSTANT, .op = OP_BARRIER, \
            .constant = (memory) | BARRIER_SYNC \
    }

const Intrinsic stage_intrinsics[] = {
    BARRIERS("Group", BARRIER_GROUP_MEMORY),
    BARRIERS("Device", BARRIER_DEVICE_MEMORY),
    BARRIERS("All", BARRIER_GROUP_MEMORY | BARRIER_DEVICE_MEMORY),
    {"Barrier", "void: uint uint", LOWER_FLAGGED_BARRIER, .op = OP_BARRIER},
    {"Barrier", "void: any uint", LOWER_FLAGGED_BARRIER, .op = OP_BARRIER},
    DERIVATIVE("ddx", OP_DDX_COARSE),
    DERIVATIVE("ddy", OP_DDY_COARSE),
    DERIVATIVE("ddx_coarse", OP_DDX_COARSE),
    DERIVATIVE("ddy_coarse", OP_DDY_COARSE),
    DERIVATIVE("ddx_fine", OP_DDX_FINE),
    DERIVATIVE("ddy_fine", OP_DDY_FINE),
    {"fwidth", "T: T", LOWER_FWIDTH, ELEMENTS_FLOATS, .op = OP_DDX_COARSE},
    {"clip", "void: floatN", LOWER_CLIP, .shapes = SHAPES_WHOLE, .op = OP_DISCARD},
    {"IsHelperLane", "bool:", LOWER_OP, .op = OP_IS_HELPER_LANE},
    {"EvaluateAttributeCentroid", "any: *M", LOWER_EVALUATION, .shapes = SHAPES_WHOLE,
     .op = OP_INPUT_AT_CENTROID},
    {"EvaluateAttributeAtSample", "any: *M uint", LOWER_EVALUATION, .shapes = SHAPES_WHOLE,
     .op = OP_INPUT_AT_SAMPLE},
    {"EvaluateAttributeSnapped", "any: *M int2", LOWER_EVALUATION, .shapes = SHAPES_WHOLE,
     .op = OP_INPUT_AT_OFFSET},
    {"GetAttributeAtVertex", "any: *M uint", LOWER_EVALUATION, .shapes = SHAPES_WHOLE,
     .op = OP_INPUT_AT_VERTEX},
    {"GetRenderTargetSampleCount", "uint:", LOWER_OP, .op = OP_TARGET_SAMPLE_COUNT},
    {"GetRenderTargetSamplePosition", "float2: int", LOWER_TARGET_SAMPLE_POSITION, .op = OP_SAMPLE_POSITION},
    {"CheckAccessFullyMapped", "bool: uint", LOWER_OP, .op = OP_IS_MAPPED},
    {"NonUniformResourceIndex", "T: T", LOWER_NONUNIFORM},
    {"SetMeshOutputCounts", "void: uint uint", LOWER_OP, .op = OP_SET_MESH_COUNTS},
    {"DispatchMesh", "void: uint uint uint any", LOWER_DISPATCH_MESH, .op = OP_DISPATCH_MESH},
    {"printf", "void: string | any any any any any any any any any any any any any any any any",
     LOWER_PRINTF},
    {"assert", "void: bool | string any any any any any any any any any any any any any any any",
     LOWER_ASSERT},
    {0},
};

const Intrinsic stream_methods[] = {
    {"Append", "void: E", LOWER_STREAM, .op = OP_EMIT_VERTEX, .objects = OBJECT_BIT(STREAM)},
    {"RestartStrip", "void:", LOWER_STREAM, .op = OP_END_PRIMITIVE, .objects = OBJECT_BIT(STREAM)},
    {0},
};
