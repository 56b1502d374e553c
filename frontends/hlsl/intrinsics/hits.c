// Shader execution reordering: dx::MaybeReorderThread, and the methods of dx::HitObject.
#include "frontends/hlsl/intrinsics/intrinsic.h"

const Intrinsic reorder_intrinsics[] = {
    {"MaybeReorderThread", "void: hit", LOWER_REORDER, .op = OP_REORDER},
    {"MaybeReorderThread", "void: uint uint", LOWER_REORDER, .op = OP_REORDER},
    {"MaybeReorderThread", "void: hit uint uint", LOWER_REORDER, .op = OP_REORDER},
    {0},
};

const Intrinsic static_hit_methods[] = {
    {"MakeNop", "hit:", LOWER_OP, .op = OP_HIT_NOP},
    {"MakeMiss", "hit: uint uint RayDesc", LOWER_RAY_CALL, .op = OP_HIT_MISS},
    {"FromRayQuery", "hit: query", LOWER_OP, .op = OP_HIT_OF_QUERY},
    {"FromRayQuery", "hit: query uint any", LOWER_RAY_CALL, .op = OP_HIT_OF_PROCEDURAL_QUERY,
     .constant = RESOURCE_HIT_ATTRIBUTES},
    {"TraceRay", "hit: RaytracingAccelerationStructure uint uint uint uint uint RayDesc *any", LOWER_RAY_CALL,
     .op = OP_HIT_TRACE, .constant = RESOURCE_RAY_PAYLOAD},
    {"Invoke", "void: hit *any", LOWER_RAY_CALL, .op = OP_HIT_INVOKE, .constant = RESOURCE_RAY_PAYLOAD},
    {0},
};

#define OF_HIT .objects = OBJECT_BIT(HIT)
#define VALUE(name, type, which) \
    {name, type ":", LOWER_RAY_VALUE, .op = OP_HIT_VALUE, .constant = HIT_##which, OF_HIT}

const Intrinsic hit_methods[] = {
    VALUE("IsMiss", "bool", IS_MISS),
    VALUE("IsHit", "bool", IS_HIT),
    VALUE("IsNop", "bool", IS_NOP),
    VALUE("GetRayFlags", "uint", FLAGS),
    VALUE("GetRayTMin", "float", T_MIN),
    VALUE("GetRayTCurrent", "float", T_CURRENT),
    VALUE("GetWorldRayOrigin", "float3", WORLD_ORIGIN),
    VALUE("GetWorldRayDirection", "float3", WORLD_DIRECTION),
    VALUE("GetObjectRayOrigin", "float3", OBJECT_ORIGIN),
    VALUE("GetObjectRayDirection", "float3", OBJECT_DIRECTION),
    VALUE("GetObjectToWorld3x4", "float3x4", OBJECT_TO_WORLD),
    VALUE("GetObjectToWorld4x3", "float4x3", OBJECT_TO_WORLD),
    VALUE("GetWorldToObject3x4", "float3x4", WORLD_TO_OBJECT),
    VALUE("GetWorldToObject4x3", "float4x3", WORLD_TO_OBJECT),
    VALUE("GetGeometryIndex", "uint", GEOMETRY_INDEX),
    VALUE("GetInstanceIndex", "uint", INSTANCE_INDEX),
    VALUE("GetInstanceID", "uint", INSTANCE_ID),
    VALUE("GetPrimitiveIndex", "uint", PRIMITIVE_INDEX),
    VALUE("GetHitKind", "uint", HIT_KIND),
    VALUE("GetShaderTableIndex", "uint", TABLE_INDEX),
    {"SetShaderTableIndex", "void: uint", LOWER_HIT_UPDATE, .op = OP_HIT_WITH_TABLE_INDEX, OF_HIT},
    {"LoadLocalRootTableConstant", "uint: uint", LOWER_OP, .op = OP_HIT_ROOT_CONSTANT, OF_HIT},
    {"GetAttributes", "void: *any", LOWER_RAY_CALL, .op = OP_HIT_ATTRIBUTES,
     .constant = RESOURCE_HIT_ATTRIBUTES, OF_HIT},
    {0},
};
