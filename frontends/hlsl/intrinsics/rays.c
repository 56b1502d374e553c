// The intrinsics of ray tracing shaders, and the methods of RayQuery.
#include "frontends/hlsl/interface/resources.h"
#include "frontends/hlsl/intrinsics/lowering.h"

enum { COMMITTED = 1 << 8, RAY_FIELDS = 4 };

// The operations give transforms as 4 by 3.
static LLVMValueRef lower_ray_value(IntrinsicCall *call) {
    Emitter *e = call->e;
    Module *module = call->module;
    const Type *type = call->expr->type;
    const Type *given = type->kind == TYPE_MATRIX ? hlsl_matrix(e->types, BASE_FLOAT, 4, 3) : type;
    LLVMValueRef which = const_i32(module, call->row->constant & ~COMMITTED),
                 is_committed = const_i32(module, call->row->constant >= COMMITTED);
    LLVMValueRef value = call->handle ? build_op(module, OP_QUERY_VALUE, value_llvm_type(e, given),
                                                 call->handle, which, is_committed)
                                      : build_op(module, OP_RAY_VALUE, value_llvm_type(e, given), which);
    return given->rows == type->rows ? value : build_op(module, OP_TRANSPOSE, call->result, value);
}

// The operands are the object, the values, a RayDesc's fields, and a payload that is copied in and out.
static LLVMValueRef lower_ray_call(IntrinsicCall *call) {
    Emitter *e = call->e;
    ResourceKind payload_kind = call->row->constant;
    uint32_t plain_count = call->count - (payload_kind != 0), count = call->handle != NULL;
    LLVMValueRef operands[MAX_INTRINSIC_PARAMETERS] = {call->handle};
    for (uint32_t i = 0; i < plain_count; i++) {
        if (call->values[i])
            operands[count++] = call->values[i];
        for (uint32_t field = 0; !call->values[i] && field < RAY_FIELDS; field++)
            operands[count++] = load_place(e, slot_place(e, call->places[i], field));
    }
    if (!payload_kind)
        return build_op_array(call->module, call->row->op, call->result, operands, count);
    const Type *type = argument_type(call, plain_count);
    if (type->kind != TYPE_STRUCT)
        return refuse_call(call, "a payload or hit attributes must be a struct");
    Place given = call->places[plain_count],
          payload = payload_place(e, sent_payload(e, payload_kind, type), type);
    copy_place(e, payload, given);
    operands[count++] = payload.base;
    LLVMValueRef result = build_op_array(call->module, call->row->op, call->result, operands, count);
    if (payload_kind != RESOURCE_HIT_ATTRIBUTES)
        copy_place(e, given, payload);
    return result;
}

static LLVMValueRef lower_end_of_shader(IntrinsicCall *call) {
    Emitter *e = call->e;
    if (current_entry(e)->stage != STAGE_ANY_HIT)
        return refuse_call(call, "only an any hit shader can ignore or accept a hit");
    lower_op(call);
    LLVMBuildRetVoid(e->builder);
    continue_in(e, append_block(e, "never"));
    return NULL;
}

#define VALUE(name, type, which) \
    {name, type ":", lower_ray_value, .op = OP_RAY_VALUE, .constant = RAY_##which}

const Intrinsic ray_intrinsics[] = {
    {"TraceRay", "void: RaytracingAccelerationStructure uint uint uint uint uint RayDesc *any",
     lower_ray_call, .op = OP_TRACE_RAY, .constant = RESOURCE_RAY_PAYLOAD},
    {"CallShader", "void: uint *any", lower_ray_call, .op = OP_CALL_SHADER,
     .constant = RESOURCE_CALLABLE_DATA},
    {"ReportHit", "bool: float uint any", lower_ray_call, .op = OP_REPORT_HIT,
     .constant = RESOURCE_HIT_ATTRIBUTES},
    {"IgnoreHit", "void:", lower_end_of_shader, .op = OP_IGNORE_HIT},
    {"AcceptHitAndEndSearch", "void:", lower_end_of_shader, .op = OP_ACCEPT_HIT_AND_END},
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
     lower_ray_value, \
     .op = OP_QUERY_VALUE, \
     .constant = (which), \
     .objects = OBJECT_BIT(RAY_QUERY)}
#define OF_BOTH_HITS(name, type, which) \
    QUERY_VALUE("Candidate" name, type, RAY_##which), \
        QUERY_VALUE("Committed" name, type, RAY_##which | COMMITTED)

const Intrinsic ray_query_methods[] = {
    QUERY("TraceRayInline", "void: RaytracingAccelerationStructure uint uint RayDesc", lower_ray_call, TRACE),
    QUERY("Proceed", "bool:", lower_op, PROCEED),
    QUERY("Abort", "void:", lower_op, ABORT),
    QUERY("CommitNonOpaqueTriangleHit", "void:", lower_op, COMMIT_TRIANGLE),
    QUERY("CommitProceduralPrimitiveHit", "void: float", lower_op, COMMIT_PROCEDURAL),
    QUERY_VALUE("CandidateType", "uint", RAY_STATUS),
    QUERY_VALUE("CommittedStatus", "uint", RAY_STATUS | COMMITTED),
    QUERY_VALUE("CandidateTriangleRayT", "float", RAY_T_CURRENT),
    QUERY_VALUE("CommittedRayT", "float", RAY_T_CURRENT | COMMITTED),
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
