#include "ir/normalize/dxil_mapping.h"

static const struct {
    ResourceKind kind;
    TextureShape shape;
    bool is_arrayed, is_multisampled;
} resource_kinds[DXR_COUNT] = {
    [DXR_TEXTURE_1D] = {RESOURCE_TEXTURE, SHAPE_1D},
    [DXR_TEXTURE_2D] = {RESOURCE_TEXTURE, SHAPE_2D},
    [DXR_TEXTURE_2D_MS] = {RESOURCE_TEXTURE, SHAPE_2D, false, true},
    [DXR_TEXTURE_3D] = {RESOURCE_TEXTURE, SHAPE_3D},
    [DXR_TEXTURE_CUBE] = {RESOURCE_TEXTURE, SHAPE_CUBE},
    [DXR_TEXTURE_1D_ARRAY] = {RESOURCE_TEXTURE, SHAPE_1D, true},
    [DXR_TEXTURE_2D_ARRAY] = {RESOURCE_TEXTURE, SHAPE_2D, true},
    [DXR_TEXTURE_2D_MS_ARRAY] = {RESOURCE_TEXTURE, SHAPE_2D, true, true},
    [DXR_TEXTURE_CUBE_ARRAY] = {RESOURCE_TEXTURE, SHAPE_CUBE, true},
    [DXR_TYPED_BUFFER] = {RESOURCE_TEXTURE, SHAPE_BUFFER},
    [DXR_RAW_BUFFER] = {RESOURCE_RAW_BUFFER},
    [DXR_STRUCTURED_BUFFER] = {RESOURCE_STRUCTURED_BUFFER},
    [DXR_CONSTANT_BUFFER] = {RESOURCE_CONSTANT_BUFFER},
    [DXR_SAMPLER] = {RESOURCE_SAMPLER},
    [DXR_TEXTURE_BUFFER] = {RESOURCE_TEXTURE_BUFFER},
    [DXR_ACCELERATION_STRUCTURE] = {RESOURCE_ACCELERATION_STRUCTURE},
    [DXR_FEEDBACK_2D] = {RESOURCE_FEEDBACK_TEXTURE, SHAPE_2D},
    [DXR_FEEDBACK_2D_ARRAY] = {RESOURCE_FEEDBACK_TEXTURE, SHAPE_2D, true},
};

DxResourceKind encode_resource_kind(const Resource *resource) {
    for (DxResourceKind kind = DXR_INVALID + 1; kind < DXR_COUNT; kind++)
        if (resource_kinds[kind].kind == resource->kind &&
            resource_kinds[kind].is_arrayed == resource->is_arrayed &&
            resource_kinds[kind].is_multisampled == resource->is_multisampled &&
            (resource->kind != RESOURCE_TEXTURE || resource_kinds[kind].shape == resource->shape))
            return kind;
    return DXR_INVALID;
}

bool decode_resource_kind(uint64_t kind, Resource *resource) {
    if (kind == DXR_INVALID || kind >= DXR_COUNT)
        return false;
    resource->kind = resource_kinds[kind].kind;
    resource->shape = resource_kinds[kind].shape;
    resource->is_arrayed = resource_kinds[kind].is_arrayed;
    resource->is_multisampled = resource_kinds[kind].is_multisampled;
    return true;
}

static const ComponentType components[SCALAR_COUNT] = {
    [SCALAR_BOOL] = COMPONENT_I1,         [SCALAR_I16] = COMPONENT_I16,
    [SCALAR_U16] = COMPONENT_U16,         [SCALAR_I32] = COMPONENT_I32,
    [SCALAR_U32] = COMPONENT_U32,         [SCALAR_I64] = COMPONENT_I64,
    [SCALAR_U64] = COMPONENT_U64,         [SCALAR_F16] = COMPONENT_F16,
    [SCALAR_F32] = COMPONENT_F32,         [SCALAR_F64] = COMPONENT_F64,
    [SCALAR_MIN16_INT] = COMPONENT_I16,   [SCALAR_MIN16_UINT] = COMPONENT_U16,
    [SCALAR_MIN16_FLOAT] = COMPONENT_F16,
};

ComponentType encode_component(Scalar scalar) {
    return components[scalar];
}

Scalar decode_component(uint64_t component, bool has_native_16_bits) {
    if (component >= COMPONENT_SNORM_F16 && component <= COMPONENT_UNORM_F64)
        component = COMPONENT_F16 + (component - COMPONENT_SNORM_F16) / 2;
    Scalar found = SCALAR_VOID;
    // The minimum-precision types come last.
    for (Scalar scalar = SCALAR_BOOL; component && scalar < SCALAR_COUNT; scalar++)
        if (components[scalar] == component && (found == SCALAR_VOID || !has_native_16_bits))
            found = scalar;
    return found;
}

static const uint8_t primitives[PRIMITIVE_ROLE_COUNT][PRIMITIVE_TRIANGLE_CCW + 1] = {
    [GEOMETRY_INPUT] = {[PRIMITIVE_POINT] = 1,
                        [PRIMITIVE_LINE] = 2,
                        [PRIMITIVE_TRIANGLE] = 3,
                        [PRIMITIVE_LINE_ADJACENCY] = 6,
                        [PRIMITIVE_TRIANGLE_ADJACENCY] = 7},
    [GEOMETRY_OUTPUT] = {[PRIMITIVE_POINT] = 1, [PRIMITIVE_LINE] = 3, [PRIMITIVE_TRIANGLE] = 5},
    [TESSELLATOR_OUTPUT] = {[PRIMITIVE_POINT] = 1,
                            [PRIMITIVE_LINE] = 2,
                            [PRIMITIVE_TRIANGLE_CW] = 3,
                            [PRIMITIVE_TRIANGLE_CCW] = 4},
    [MESH_OUTPUT] = {[PRIMITIVE_LINE] = 1, [PRIMITIVE_TRIANGLE] = 2},
};

uint32_t encode_primitive(PrimitiveRole role, Primitive primitive) {
    return primitives[role][primitive];
}

Primitive decode_primitive(PrimitiveRole role, uint64_t number) {
    for (Primitive primitive = PRIMITIVE_NONE; primitive < COUNT_OF(primitives[role]); primitive++)
        if (primitives[role][primitive] == number)
            return primitive;
    return PRIMITIVE_NONE;
}

ShaderKind shader_kind(Stage stage) {
#define SAME(name) [STAGE_##name] = KIND_##name
    static const ShaderKind kinds[STAGE_COUNT] = {
        SAME(COMPUTE),       SAME(VERTEX),         SAME(PIXEL),        SAME(GEOMETRY),
        SAME(HULL),          SAME(DOMAIN),         SAME(MESH),         SAME(MISS),
        SAME(AMPLIFICATION), SAME(RAY_GENERATION), SAME(INTERSECTION), SAME(ANY_HIT),
        SAME(CLOSEST_HIT),   SAME(CALLABLE),       SAME(LIBRARY),      SAME(NODE),
    };
    return kinds[stage];
}

Stage stage_of_kind(uint64_t kind) {
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        if (stage_has(stage, OWN_PROFILE | RAY_PIPELINE | WORK_GRAPH) && shader_kind(stage) == kind)
            return stage;
    return STAGE_LIBRARY;
}

const IntrinsicOp dxil_intrinsics[] = {
    {"fmuladd", DXOP_FMAD, true},
    {"maxnum", DXOP_FMAX, true},
    {"minnum", DXOP_FMIN, true},
    {"fabs", DXOP_FABS, true},
    {"sqrt", DXOP_SQRT},
    {"exp2", DXOP_EXP2},
    {"log2", DXOP_LOG2},
    {"floor", DXOP_FLOOR},
    {"ceil", DXOP_CEIL},
    {"trunc", DXOP_TRUNC},
    {"roundeven", DXOP_ROUND_EVEN},
    {"smax", DXOP_SMAX},
    {"smin", DXOP_SMIN},
    {"umax", DXOP_UMAX},
    {"umin", DXOP_UMIN},
    {"sin", DXOP_SIN},
    {"cos", DXOP_COS},
    {"tan", DXOP_TAN},
    {"asin", DXOP_ASIN},
    {"acos", DXOP_ACOS},
    {"atan", DXOP_ATAN},
    {"sinh", DXOP_SINH},
    {"cosh", DXOP_COSH},
    {"tanh", DXOP_TANH},
    {"fma", DXOP_FMA, true},
    {"ctpop", DXOP_COUNT_BITS},
    {"bitreverse", DXOP_REVERSE_BITS},
    {NULL},
};

#define OF_RAY(name) [RAY_##name] = {DXOP_##name, DXOP_QUERY_##name, DXOP_QUERY_##name}
#define OF_HIT(name, stage) [RAY_##name] = {stage, DXOP_QUERY_CANDIDATE_##name, DXOP_QUERY_COMMITTED_##name}
const RayValueOps dxil_ray_values[RAY_VALUE_COUNT] = {
    [RAY_LAUNCH_ID] = {DXOP_LAUNCH_ID},
    [RAY_LAUNCH_SIZE] = {DXOP_LAUNCH_SIZE},
    [RAY_HIT_KIND] = {DXOP_HIT_KIND},
    [RAY_FLAGS] = {DXOP_RAY_FLAGS, DXOP_QUERY_FLAGS, DXOP_QUERY_FLAGS},
    [RAY_PROCEDURAL_NON_OPAQUE] = {DXOP_NONE, DXOP_QUERY_PROCEDURAL_NON_OPAQUE},
    OF_RAY(WORLD_ORIGIN),
    OF_RAY(WORLD_DIRECTION),
    OF_RAY(T_MIN),
    OF_HIT(OBJECT_ORIGIN, DXOP_OBJECT_ORIGIN),
    OF_HIT(OBJECT_DIRECTION, DXOP_OBJECT_DIRECTION),
    OF_HIT(T_CURRENT, DXOP_T_CURRENT),
    OF_HIT(INSTANCE_INDEX, DXOP_INSTANCE_INDEX),
    OF_HIT(INSTANCE_ID, DXOP_INSTANCE_ID),
    OF_HIT(GEOMETRY_INDEX, DXOP_GEOMETRY_INDEX),
    OF_HIT(PRIMITIVE_INDEX, DXOP_PRIMITIVE_INDEX),
    OF_HIT(OBJECT_TO_WORLD, DXOP_OBJECT_TO_WORLD),
    OF_HIT(WORLD_TO_OBJECT, DXOP_WORLD_TO_OBJECT),
    OF_HIT(STATUS, DXOP_NONE),
    OF_HIT(BARYCENTRICS, DXOP_NONE),
    OF_HIT(FRONT_FACE, DXOP_NONE),
    OF_HIT(HIT_GROUP_OFFSET, DXOP_NONE),
};

const DxOp dxil_system_values[SV_COUNT] = {
    [SV_OUTPUT_CONTROL_POINT_ID] = DXOP_OUTPUT_POINT_ID,
    [SV_DOMAIN_LOCATION] = DXOP_DOMAIN_LOCATION,
    [SV_PRIMITIVE_ID] = DXOP_PRIMITIVE_ID,
    [SV_GS_INSTANCE_ID] = DXOP_GS_INSTANCE_ID,
    [SV_SAMPLE_INDEX] = DXOP_SAMPLE_INDEX,
    [SV_COVERAGE] = DXOP_COVERAGE,
    [SV_INNER_COVERAGE] = DXOP_INNER_COVERAGE,
    [SV_DISPATCH_THREAD_ID] = DXOP_THREAD_ID,
    [SV_GROUP_ID] = DXOP_GROUP_ID,
    [SV_GROUP_INDEX] = DXOP_THREAD_INDEX_IN_GROUP,
    [SV_GROUP_THREAD_ID] = DXOP_THREAD_ID_IN_GROUP,
    [SV_VIEW_ID] = DXOP_VIEW_ID,
    [SV_START_VERTEX_LOCATION] = DXOP_START_VERTEX,
    [SV_START_INSTANCE_LOCATION] = DXOP_START_INSTANCE,
};

const WaveReduction dxil_reductions[REDUCE_XOR + 1] = {
    [REDUCE_SUM] = {0, 0},
    [REDUCE_PRODUCT] = {1, 4},
    [REDUCE_MIN] = {2},
    [REDUCE_MAX] = {3},
    [REDUCE_UMIN] = {2, .is_unsigned = true},
    [REDUCE_UMAX] = {3, .is_unsigned = true},
    [REDUCE_AND] = {0, 1, .is_bitwise = true},
    [REDUCE_OR] = {1, 2, .is_bitwise = true},
    [REDUCE_XOR] = {2, 3, .is_bitwise = true},
};
