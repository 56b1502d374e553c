// The intrinsics of ray tracing shaders, and the methods of RayQuery.
#include "frontends/hlsl/intrinsics/intrinsic.h"

#define VALUE(name, type, which) \
    {name, type ":", LOWER_RAY_VALUE, .op = OP_RAY_VALUE, .constant = RAY_##which}

const Intrinsic ray_intrinsics[] = {
    {"TraceRay", "void: RaytracingAccelerationStructure uint uint uint uint uint RayDesc *any",
     LOWER_RAY_CALL, .op = OP_TRACE_RAY, .constant = RESOURCE_RAY_PAYLOAD},
    {"CallShader", "void: uint *any", LOWER_RAY_CALL, .op = OP_CALL_SHADER,
     .constant = RESOURCE_CALLABLE_DATA},
    {"ReportHit", "bool: float uint any", LOWER_RAY_CALL, .op = OP_REPORT_HIT,
     .constant = RESOURCE_HIT_ATTRIBUTES},
    {"IgnoreHit", "void:", LOWER_END_OF_SHADER, .op = OP_IGNORE_HIT},
    {"AcceptHitAndEndSearch", "void:", LOWER_END_OF_SHADER, .op = OP_ACCEPT_HIT_AND_END},
    VALUE("DispatchRaysIndex", "uint3", LAUNCH_ID),
    VALUE("DispatchRaysDimensions", "uint3", LAUNCH_SIZE),
    VALUE("WorldRayOrigin", "float3", WORLD_ORIGIN),
    VALUE("WorldRayDirection", "float3", WORLD_DIRECTION),
    VALUE("ObjectRayOrigin", "float3", OBJECT_ORIGIN),
    VALUE("ObjectRayDirection", "float3", OBJECT_DIRECTION),
    VALUE("RayTMin", "float", T_MIN),
    VALUE("RayTCurrent", "float", T_CURRENT),
    VALUE("RayFlags", "uint", FLAGS),
    VALUE("InstanceIndex", "uint", INSTANCE_INDEX),
    VALUE("InstanceID", "uint", INSTANCE_ID),
    VALUE("GeometryIndex", "uint", GEOMETRY_INDEX),
    VALUE("PrimitiveIndex", "uint", PRIMITIVE_INDEX),
    VALUE("HitKind", "uint", HIT_KIND),
    VALUE("ObjectToWorld", "float3x4", OBJECT_TO_WORLD),
    VALUE("ObjectToWorld3x4", "float3x4", OBJECT_TO_WORLD),
    VALUE("ObjectToWorld4x3", "float4x3", OBJECT_TO_WORLD),
    VALUE("WorldToObject", "float3x4", WORLD_TO_OBJECT),
    VALUE("WorldToObject3x4", "float3x4", WORLD_TO_OBJECT),
    VALUE("WorldToObject4x3", "float4x3", WORLD_TO_OBJECT),
    {0},
};

#define QUERY(name, signature, lowering, operation) \
    {name, signature, lowering, .op = OP_QUERY_##operation, .objects = OBJECT_BIT(RAY_QUERY)}
#define QUERY_VALUE(name, type, which) \
    {name, \
     type ":", \
     LOWER_RAY_VALUE, \
     .op = OP_QUERY_VALUE, \
     .constant = (which), \
     .objects = OBJECT_BIT(RAY_QUERY)}
#define OF_BOTH_HITS(name, type, which) \
    QUERY_VALUE("Candidate" name, type, RAY_##which), \
        QUERY_VALUE("Committed" name, type, RAY_##which | OF_COMMITTED_HIT)

const Intrinsic ray_query_methods[] = {
    QUERY("TraceRayInline", "void: RaytracingAccelerationStructure uint uint RayDesc", LOWER_RAY_CALL, TRACE),
    QUERY("Proceed", "bool:", LOWER_OP, PROCEED),
    QUERY("Abort", "void:", LOWER_OP, ABORT),
    QUERY("CommitNonOpaqueTriangleHit", "void:", LOWER_OP, COMMIT_TRIANGLE),
    QUERY("CommitProceduralPrimitiveHit", "void: float", LOWER_OP, COMMIT_PROCEDURAL),
    QUERY_VALUE("CandidateType", "uint", RAY_STATUS),
    QUERY_VALUE("CommittedStatus", "uint", RAY_STATUS | OF_COMMITTED_HIT),
    QUERY_VALUE("CandidateTriangleRayT", "float", RAY_T_CURRENT),
    QUERY_VALUE("CommittedRayT", "float", RAY_T_CURRENT | OF_COMMITTED_HIT),
    QUERY_VALUE("CandidateProceduralPrimitiveNonOpaque", "bool", RAY_PROCEDURAL_NON_OPAQUE),
    QUERY_VALUE("RayFlags", "uint", RAY_FLAGS),
    QUERY_VALUE("WorldRayOrigin", "float3", RAY_WORLD_ORIGIN),
    QUERY_VALUE("WorldRayDirection", "float3", RAY_WORLD_DIRECTION),
    QUERY_VALUE("RayTMin", "float", RAY_T_MIN),
    OF_BOTH_HITS("ObjectToWorld3x4", "float3x4", OBJECT_TO_WORLD),
    OF_BOTH_HITS("ObjectToWorld4x3", "float4x3", OBJECT_TO_WORLD),
    OF_BOTH_HITS("WorldToObject3x4", "float3x4", WORLD_TO_OBJECT),
    OF_BOTH_HITS("WorldToObject4x3", "float4x3", WORLD_TO_OBJECT),
    OF_BOTH_HITS("TriangleFrontFace", "bool", FRONT_FACE),
    OF_BOTH_HITS("TriangleBarycentrics", "float2", BARYCENTRICS),
    OF_BOTH_HITS("InstanceIndex", "uint", INSTANCE_INDEX),
    OF_BOTH_HITS("InstanceID", "uint", INSTANCE_ID),
    OF_BOTH_HITS("GeometryIndex", "uint", GEOMETRY_INDEX),
    OF_BOTH_HITS("PrimitiveIndex", "uint", PRIMITIVE_INDEX),
    OF_BOTH_HITS("ObjectRayOrigin", "float3", OBJECT_ORIGIN),
    OF_BOTH_HITS("ObjectRayDirection", "float3", OBJECT_DIRECTION),
    OF_BOTH_HITS("InstanceContributionToHitGroupIndex", "uint", HIT_GROUP_OFFSET),
    {0},
};
