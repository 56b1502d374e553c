// Ray tracing stages and ray queries.
#include "targets/spirv/writer.h"

enum { MOST_OPERANDS = 11 };

static const struct {
    SpvBuiltIn builtin;
    SpvOp query;
    bool is_of_intersection; // the query instruction says which: the candidate or the committed one
} RAY_VALUES[RAY_VALUE_COUNT] = {
    [RAY_LAUNCH_ID] = {SpvBuiltInLaunchIdKHR},
    [RAY_LAUNCH_SIZE] = {SpvBuiltInLaunchSizeKHR},
    [RAY_WORLD_ORIGIN] = {SpvBuiltInWorldRayOriginKHR, SpvOpRayQueryGetWorldRayOriginKHR},
    [RAY_WORLD_DIRECTION] = {SpvBuiltInWorldRayDirectionKHR, SpvOpRayQueryGetWorldRayDirectionKHR},
    [RAY_OBJECT_ORIGIN] = {SpvBuiltInObjectRayOriginKHR, SpvOpRayQueryGetIntersectionObjectRayOriginKHR,
                           true},
    [RAY_OBJECT_DIRECTION] = {SpvBuiltInObjectRayDirectionKHR,
                              SpvOpRayQueryGetIntersectionObjectRayDirectionKHR, true},
    [RAY_T_MIN] = {SpvBuiltInRayTminKHR, SpvOpRayQueryGetRayTMinKHR},
    [RAY_T_CURRENT] = {SpvBuiltInRayTmaxKHR, SpvOpRayQueryGetIntersectionTKHR, true},
    [RAY_FLAGS] = {SpvBuiltInIncomingRayFlagsKHR, SpvOpRayQueryGetRayFlagsKHR},
    [RAY_INSTANCE_INDEX] = {SpvBuiltInInstanceId, SpvOpRayQueryGetIntersectionInstanceIdKHR, true},
    [RAY_INSTANCE_ID] = {SpvBuiltInInstanceCustomIndexKHR, SpvOpRayQueryGetIntersectionInstanceCustomIndexKHR,
                         true},
    [RAY_GEOMETRY_INDEX] = {SpvBuiltInRayGeometryIndexKHR, SpvOpRayQueryGetIntersectionGeometryIndexKHR,
                            true},
    [RAY_PRIMITIVE_INDEX] = {SpvBuiltInPrimitiveId, SpvOpRayQueryGetIntersectionPrimitiveIndexKHR, true},
    [RAY_OBJECT_TO_WORLD] = {SpvBuiltInObjectToWorldKHR, SpvOpRayQueryGetIntersectionObjectToWorldKHR, true},
    [RAY_WORLD_TO_OBJECT] = {SpvBuiltInWorldToObjectKHR, SpvOpRayQueryGetIntersectionWorldToObjectKHR, true},
    [RAY_HIT_KIND] = {SpvBuiltInHitKindKHR},
    [RAY_STATUS] = {0, SpvOpRayQueryGetIntersectionTypeKHR, true},
    [RAY_BARYCENTRICS] = {0, SpvOpRayQueryGetIntersectionBarycentricsKHR, true},
    [RAY_FRONT_FACE] = {0, SpvOpRayQueryGetIntersectionFrontFaceKHR, true},
    [RAY_PROCEDURAL_NON_OPAQUE] = {0, SpvOpRayQueryGetIntersectionCandidateAABBOpaqueKHR},
    [RAY_HIT_GROUP_OFFSET] = {0, SpvOpRayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR, true},
};

bool uses_nvidia_rays(const Options *options) {
    return extension_is_named(options, "SPV_NV_ray_tracing") &&
           !extension_is_named(options, "SPV_KHR_ray_tracing");
}

static void need_ray_queries(Binary *binary) {
    need_capability(binary, SpvCapabilityRayQueryKHR);
    need_extension(binary, "SPV_KHR_ray_query", 0);
}

Id acceleration_structure_type(Writer *writer) {
    if (!stage_has(writer->entry->stage, RAY_PIPELINE))
        need_ray_queries(&writer->binary);
    return shared_global(&writer->binary, SpvOpTypeAccelerationStructureKHR, 0, NO_WORDS);
}

void declare_ray_queries(Writer *writer, LLVMBasicBlockRef entry) {
    if (!module_uses(writer->module, OP_RAY_QUERY))
        return;
    each_instruction(query, entry) {
        if (op_of(writer->module, query) != OP_RAY_QUERY)
            continue;
        need_ray_queries(&writer->binary);
        Id type = shared_global(&writer->binary, SpvOpTypeRayQueryKHR, 0, NO_WORDS);
        map_put_number(writer->module->arena, &writer->values, query,
                       declare_variable(writer, SpvStorageClassFunction, type, NULL).id);
    }
}

static void need_for_flags(Writer *writer, uint32_t flags) {
    if (flags & (SpvRayFlagsSkipTrianglesKHRMask | SpvRayFlagsSkipAABBsKHRMask))
        need_capability(&writer->binary, SpvCapabilityRayTraversalPrimitiveCullingKHR);
    if (flags & SpvRayFlagsForceOpacityMicromap2StateEXTMask) {
        need_capability(&writer->binary, SpvCapabilityRayTracingOpacityMicromapEXT);
        need_extension(&writer->binary, "SPV_EXT_opacity_micromap", 0);
    }
}

// For the instructions whose operands carry over in order.
static void write_in_order(Writer *writer, SpvOp instruction, LLVMValueRef call) {
    Id operands[MOST_OPERANDS];
    for (unsigned i = 0; i < op_operand_count(call); i++) {
        LLVMValueRef operand = op_operand(call, i);
        const Resource *resource = handle_resource(writer->module, operand);
        if (resource && !resource_is_bound(resource) && uses_nvidia_rays(writer->module->options)) {
            use_variable(writer, main_variable(writer, resource));
            operands[i] = number_id(writer, (uint32_t)(resource - writer->module->interface.resources.items));
        } else if (resource)
            operands[i] = resource_is_bound(resource) ? load_descriptor(writer, operand)
                                                      : descriptor_pointer(writer, operand);
        else
            operands[i] = value_id(writer, operand);
    }
    if (instruction == SpvOpRayQueryInitializeKHR &&
        op_constant(op_operand(call, QUERY_QUERY), RAY_QUERY_FLAGS)) { // the flags of its type hold too
        need_for_flags(writer, op_constant(op_operand(call, QUERY_QUERY), RAY_QUERY_FLAGS));
        operands[QUERY_TRACE_FLAGS] =
            emit(writer, SpvOpBitwiseOr, uint_type(&writer->binary), operands[QUERY_TRACE_FLAGS],
                 operand_id(writer, op_operand(call, QUERY_QUERY), RAY_QUERY_FLAGS));
    }
    write_words(&writer->binary, SECTION_CODE, instruction, (Words){operands, op_operand_count(call)});
}

static Id write_query_value(Writer *writer, LLVMValueRef call) {
    RayValue which = op_constant(call, QUERY_VALUE_WHICH);
    Id type = result_type(writer, call), query = operand_id(writer, call, QUERY_QUERY);
    if (which >= RAY_VALUE_COUNT || !RAY_VALUES[which].query)
        return refuse(writer, "this value of a ray query");
    if (RAY_VALUES[which].is_of_intersection)
        return emit(writer, RAY_VALUES[which].query, type, query,
                    operand_id(writer, call, QUERY_VALUE_COMMITTED));
    Id value = emit(writer, RAY_VALUES[which].query, type, query);
    return which == RAY_PROCEDURAL_NON_OPAQUE ? emit(writer, SpvOpLogicalNot, type, value) : value;
}

// NVIDIA's older extension names a payload by its location, and its instructions do not end a block.
static SpvOp nvidia_instruction(SpvOp instruction) {
    switch (instruction) {
    case SpvOpTraceRayKHR: return SpvOpTraceNV;
    case SpvOpExecuteCallableKHR: return SpvOpExecuteCallableNV;
    case SpvOpIgnoreIntersectionKHR: return SpvOpIgnoreIntersectionNV;
    case SpvOpTerminateRayKHR: return SpvOpTerminateRayNV;
    default: return instruction;
    }
}

static Id write_ray_value(Writer *writer, LLVMValueRef call) {
    RayValue which = op_constant(call, RAY_VALUE_WHICH);
    bool is_nvidias = uses_nvidia_rays(writer->module->options);
    if (which >= RAY_VALUE_COUNT || !RAY_VALUES[which].builtin)
        return refuse(writer, "this value of a ray");
    if (is_nvidias && which == RAY_GEOMETRY_INDEX)
        return refuse(writer, "GeometryIndex, with SPV_NV_ray_tracing,");
    return load_builtin(writer, RAY_VALUES[which].builtin, result_type(writer, call));
}

Id write_ray_op(Writer *writer, Op op, LLVMValueRef call) {
    static const SpvOp IN_ORDER[OP_COUNT] = {
        [OP_TRACE_RAY] = SpvOpTraceRayKHR,
        [OP_CALL_SHADER] = SpvOpExecuteCallableKHR,
        [OP_IGNORE_HIT] = SpvOpIgnoreIntersectionKHR,
        [OP_ACCEPT_HIT_AND_END] = SpvOpTerminateRayKHR,
        [OP_QUERY_TRACE] = SpvOpRayQueryInitializeKHR,
        [OP_QUERY_ABORT] = SpvOpRayQueryTerminateKHR,
        [OP_QUERY_COMMIT_TRIANGLE] = SpvOpRayQueryConfirmIntersectionKHR,
        [OP_QUERY_COMMIT_PROCEDURAL] = SpvOpRayQueryGenerateIntersectionKHR,
    };
    bool is_nvidias = uses_nvidia_rays(writer->module->options);
    switch (op) {
    case OP_RAY_QUERY: return 0;
    case OP_QUERY_VALUE: return write_query_value(writer, call);
    case OP_QUERY_PROCEED:
        return emit(writer, SpvOpRayQueryProceedKHR, result_type(writer, call),
                    operand_id(writer, call, QUERY_QUERY));
    case OP_REPORT_HIT:
        return emit(writer, SpvOpReportIntersectionKHR, result_type(writer, call),
                    operand_id(writer, call, REPORT_HIT_T), operand_id(writer, call, REPORT_HIT_KIND));
    case OP_RAY_VALUE: return write_ray_value(writer, call);
    default:
        if (op == OP_TRACE_RAY || op == OP_QUERY_TRACE)
            need_for_flags(writer,
                           op_constant(call, op == OP_TRACE_RAY ? TRACE_RAY_FLAGS : QUERY_TRACE_FLAGS));
        write_in_order(writer, is_nvidias ? nvidia_instruction(IN_ORDER[op]) : IN_ORDER[op], call);
        writer->block_is_closed = op == OP_IGNORE_HIT || op == OP_ACCEPT_HIT_AND_END;
        if (writer->block_is_closed && is_nvidias)
            write_words(&writer->binary, SECTION_CODE, SpvOpReturn, NO_WORDS);
        return 0;
    }
}
