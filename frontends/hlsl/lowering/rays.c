// Lowers the intrinsics of ray tracing shaders, and the methods of RayQuery.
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
    LLVMValueRef value = call->handle ? build_op(module, OP_QUERY_VALUE, value_llvm_type(e, given),
                                                 call->handle, which, is_committed)
                                      : build_op(module, OP_RAY_VALUE, value_llvm_type(e, given), which);
    return given->rows == type->rows ? value : build_op(module, OP_TRANSPOSE, call->result, value);
}

// The operands are the object, the values, a RayDesc's fields, and a payload that is copied in and out.
LLVMValueRef lower_ray_call(IntrinsicCall *call) {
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

LLVMValueRef lower_end_of_shader(IntrinsicCall *call) {
    Emitter *e = call->e;
    if (current_entry(e)->stage != STAGE_ANY_HIT)
        return refuse_call(call, "only an any hit shader can ignore or accept a hit");
    lower_op(call);
    LLVMBuildRetVoid(e->builder);
    continue_in(e, append_block(e, "never"));
    return NULL;
}
