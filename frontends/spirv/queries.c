// Ray queries.
#include "frontends/spirv/reader.h"

static const struct {
    SpvOp opcode;
    RayValue value;
} VALUES[] = {
    {SpvOpRayQueryGetIntersectionTypeKHR, RAY_STATUS},
    {SpvOpRayQueryGetRayTMinKHR, RAY_T_MIN},
    {SpvOpRayQueryGetRayFlagsKHR, RAY_FLAGS},
    {SpvOpRayQueryGetIntersectionTKHR, RAY_T_CURRENT},
    {SpvOpRayQueryGetIntersectionInstanceCustomIndexKHR, RAY_INSTANCE_ID},
    {SpvOpRayQueryGetIntersectionInstanceIdKHR, RAY_INSTANCE_INDEX},
    {SpvOpRayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR, RAY_HIT_GROUP_OFFSET},
    {SpvOpRayQueryGetIntersectionGeometryIndexKHR, RAY_GEOMETRY_INDEX},
    {SpvOpRayQueryGetIntersectionPrimitiveIndexKHR, RAY_PRIMITIVE_INDEX},
    {SpvOpRayQueryGetIntersectionBarycentricsKHR, RAY_BARYCENTRICS},
    {SpvOpRayQueryGetIntersectionFrontFaceKHR, RAY_FRONT_FACE},
    {SpvOpRayQueryGetIntersectionCandidateAABBOpaqueKHR, RAY_PROCEDURAL_NON_OPAQUE},
    {SpvOpRayQueryGetIntersectionObjectRayDirectionKHR, RAY_OBJECT_DIRECTION},
    {SpvOpRayQueryGetIntersectionObjectRayOriginKHR, RAY_OBJECT_ORIGIN},
    {SpvOpRayQueryGetWorldRayDirectionKHR, RAY_WORLD_DIRECTION},
    {SpvOpRayQueryGetWorldRayOriginKHR, RAY_WORLD_ORIGIN},
    {SpvOpRayQueryGetIntersectionObjectToWorldKHR, RAY_OBJECT_TO_WORLD},
    {SpvOpRayQueryGetIntersectionWorldToObjectKHR, RAY_WORLD_TO_OBJECT},
};

static LLVMValueRef query(Reader *r, uint32_t position) {
    require(r, pointer(r, position).kind == PLACE_QUERY);
    return pointer(r, position).base;
}

static bool read_value(Reader *r, RayValue which) {
    const Type *type = own_type(r);
    require(r, type->llvm || type->kind == SpvOpTypeMatrix);
    LLVMValueRef is_committed = WORD(word_count(r) > 4 && constant_of(r, word(r, 4)));
    LLVMValueRef value = build_op(r->module, OP_QUERY_VALUE, type->llvm ? type->llvm : type->stored,
                                  query(r, 3), WORD(which), is_committed);
    if (type->llvm)
        return give(r, which == RAY_PROCEDURAL_NON_OPAQUE ? LLVMBuildNot(r->builder, value, "") : value);
    Value *columns = allocate_parts(r, type);
    for (uint32_t i = 0; i < type->count; i++)
        columns[i] = (Value){type->element, LLVMBuildExtractValue(r->builder, value, i, "")};
    return give_value(r, (Value){.parts = columns});
}

bool read_query_operation(Reader *r) {
    Module *module = r->module;
    for (size_t i = 0; i < COUNT_OF(VALUES); i++)
        if (VALUES[i].opcode == opcode(r))
            return read_value(r, VALUES[i].value);
    switch (opcode(r)) {
    case SpvOpRayQueryInitializeKHR:
        return build_op(module, OP_QUERY_TRACE, NULL, query(r, 1), number(r, 2), number(r, 3), number(r, 4),
                        number(r, 5), number(r, 6), number(r, 7), number(r, 8));
    case SpvOpRayQueryProceedKHR: return give(r, build_op(module, OP_QUERY_PROCEED, module->i1, query(r, 3)));
    case SpvOpRayQueryTerminateKHR: return build_op(module, OP_QUERY_ABORT, NULL, query(r, 1));
    case SpvOpRayQueryConfirmIntersectionKHR:
        return build_op(module, OP_QUERY_COMMIT_TRIANGLE, NULL, query(r, 1));
    case SpvOpRayQueryGenerateIntersectionKHR:
        return build_op(module, OP_QUERY_COMMIT_PROCEDURAL, NULL, query(r, 1), number(r, 2));
    default: return false;
    }
}
