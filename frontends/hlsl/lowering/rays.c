// Lowers the intrinsics of ray tracing shaders, and the methods of RayQuery and dx::HitObject.
#include "frontends/hlsl/interface/resources.h"
#include "frontends/hlsl/lowering/lowering.h"

enum { RAY_FIELDS = 4 };

// The operations give transforms as 4 by 3.
LLVMValueRef lower_ray_value(IntrinsicCall *call) {
    Emitter *e = call->e;
    Module *module = call->module;
    const Type *type = call->expr->type;
    const Type *given = type->kind == TYPE_MATRIX ? hlsl_matrix(e->types, BASE_FLOAT, 4, 3) : type;
    LLVMValueRef which = const_i32(module, call->row->constant & ~OF_COMMITTED_HIT),
                 is_committed = const_i32(module, call->row->constant >= OF_COMMITTED_HIT);
    LLVMValueRef operands[] = {call->handle, which, is_committed};
    Op op = call->row->op;
    LLVMValueRef value = build_op_array(module, op, value_llvm_type(e, given), operands + !call->handle,
                                        op == OP_QUERY_VALUE ? 3
                                        : op == OP_HIT_VALUE ? 2
                                                             : 1);
    return given->rows == type->rows ? value : build_op(module, OP_TRANSPOSE, call->result, value);
}

static bool forces_unallowed_micromaps(const IntrinsicCall *call) {
    const Expr *flags = call->row->op == OP_QUERY_TRACE ? call->expr->arguments.items[1] : NULL;
    return flags && flags->kind == EXPR_CONSTANT && flags->constant.bits & RAY_FLAG_FORCE_TWO_STATES &&
           !(call->object->length & RAY_QUERY_ALLOWS_MICROMAPS);
}

// The operands are the object, the values, a RayDesc's fields, and a payload that is copied in and out.
LLVMValueRef lower_ray_call(IntrinsicCall *call) {
    Emitter *e = call->e;
    ResourceKind payload_kind = call->row->constant;
    if (forces_unallowed_micromaps(call))
        return refuse_call(
            call, "RAY_FLAG_FORCE_OMM_2_STATE needs a query with RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS");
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
    if (call->row->op != OP_HIT_ATTRIBUTES)
        copy_place(e, payload, given);
    operands[count++] = payload.base;
    LLVMValueRef result = build_op_array(call->module, call->row->op, call->result, operands, count);
    if (payload_kind != RESOURCE_HIT_ATTRIBUTES || call->row->op == OP_HIT_ATTRIBUTES)
        copy_place(e, given, payload);
    return result;
}

LLVMValueRef lower_end_of_shader(IntrinsicCall *call) {
    Emitter *e = call->e;
    if (current_entry(e)->stage != STAGE_ANY_HIT)
        return refuse_call(call, "only an any hit shader can ignore or accept a hit");
    lower_op(call);
    LLVMBuildRetVoid(e->builder);
    continue_in(e, append_block(e, "never"));
    return NULL;
}

// A hit never changes, so the variable gets another.
LLVMValueRef lower_hit_update(IntrinsicCall *call) {
    store_place(call->e, call->places[call->count],
                build_op(call->module, call->row->op, call->module->i32, call->handle, call->values[0]));
    return NULL;
}

LLVMValueRef lower_reorder(IntrinsicCall *call) {
    Module *module = call->module;
    bool has_hit = call->count != 2, has_hint = call->count > 1;
    return build_op(module, OP_REORDER, NULL,
                    has_hit ? call->values[0] : build_nullary_op(module, OP_HIT_NOP, module->i32),
                    has_hint ? call->values[has_hit] : NULL,
                    has_hint ? call->values[has_hit + 1] : const_i32(module, 0));
}
