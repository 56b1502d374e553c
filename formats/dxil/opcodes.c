// The tables of DXIL's operations.
#include "formats/dxil/opcodes.h"

#define DXOP(enumerator, opcode, function, types, attributes, model, kinds) \
    [opcode] = {function, types, DX_##attributes, model, IN_##kinds},
static const DxOpInfo infos[] = {
#include "formats/dxil/opcodes.def"
};
#undef DXOP

const DxOpInfo *dxop_info(uint64_t opcode) {
    return opcode < COUNT_OF(infos) && infos[opcode].function ? &infos[opcode] : NULL;
}

bool dxop_is_wave(DxOp op) {
    return (op >= DXOP_WAVE_IS_FIRST && op <= DXOP_QUAD_SWAP) || op == DXOP_WAVE_COUNT_BITS ||
           op == DXOP_WAVE_PREFIX_COUNT_BITS || (op >= DXOP_WAVE_MATCH && op <= DXOP_WAVE_MULTI_COUNT_BITS) ||
           op == DXOP_QUAD_VOTE;
}

bool dxop_takes_derivatives(DxOp op) {
    return infos[op].shader_kinds == IN_QUADS && !dxop_is_wave(op);
}

ShaderKind shader_kind(Stage stage) {
#define SAME(name) [STAGE_##name] = KIND_##name
    static const ShaderKind kinds[STAGE_COUNT] = {
        SAME(COMPUTE),      SAME(VERTEX),  SAME(PIXEL),       SAME(GEOMETRY),      SAME(HULL),
        SAME(DOMAIN),       SAME(MESH),    SAME(MISS),        SAME(AMPLIFICATION), SAME(RAY_GENERATION),
        SAME(INTERSECTION), SAME(ANY_HIT), SAME(CLOSEST_HIT), SAME(CALLABLE),      SAME(LIBRARY),
    };
    return kinds[stage];
}

const IntrinsicOp dxil_intrinsics[] = {
    {"fmuladd", DXOP_FMAD},
    {"maxnum", DXOP_FMAX},
    {"minnum", DXOP_FMIN},
    {"fabs", DXOP_FABS},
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
    {"fma", DXOP_FMA},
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
