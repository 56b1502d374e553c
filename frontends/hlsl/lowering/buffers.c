// Lowers the methods of raw and structured buffers.
#include "frontends/hlsl/lowering/lowering.h"

static Place given_place(const IntrinsicCall *call, uint32_t index) {
    return call->values[index] ? value_place(argument_type(call, index), call->values[index])
                               : call->places[index];
}

static Place element_at(IntrinsicCall *call, const Type *type, LLVMValueRef index) {
    if (is_object(call->object, OBJECT_RAW_BUFFER))
        return (Place){.kind = PLACE_BYTES, .type = type, .base = call->handle, .index = index};
    return extend_path(call->e,
                       buffer_place(type, call->handle, !(call->object->object->flags & OBJECT_WRITABLE)),
                       index, type);
}

// The status of the first word, which a load of its own gives.
static LLVMValueRef load_status(IntrinsicCall *call) {
    Module *module = call->module;
    bool is_raw = is_object(call->object, OBJECT_RAW_BUFFER);
    LLVMTypeRef pair =
        LLVMStructTypeInContext(module->context, (LLVMTypeRef[]){module->i32, module->i32}, 2, false);
    LLVMValueRef zero = const_i32(module, 0), where = call->values[0];
    return LLVMBuildExtractValue(
        module->builder,
        build_op(module, OP_RAW_LOAD, pair, call->handle, is_raw ? zero : where, is_raw ? where : zero), 1,
        "");
}

LLVMValueRef lower_buffer_load(IntrinsicCall *call) {
    Place element = element_at(call, call->expr->type, call->values[0]);
    if (find_parameter(call, "status") != UNSET)
        set_output(call, "status", load_status(call));
    call->result_place =
        element.is_read_only && is_aggregate(element.type) ? element : snapshot(call->e, element);
    return NULL;
}

LLVMValueRef lower_buffer_store(IntrinsicCall *call) {
    copy_place(call->e, element_at(call, argument_type(call, 1), call->values[0]), given_place(call, 1));
    return NULL;
}

static LLVMValueRef count_by(IntrinsicCall *call, int step) {
    return build_op(call->module, OP_BUFFER_COUNT, call->module->i32, call->handle,
                    const_i32(call->module, step));
}

LLVMValueRef lower_append(IntrinsicCall *call) {
    copy_place(call->e, element_at(call, call->object->element, count_by(call, 1)), given_place(call, 0));
    return NULL;
}

LLVMValueRef lower_consume(IntrinsicCall *call) {
    call->result_place = snapshot(call->e, element_at(call, call->object->element, count_by(call, -1)));
    return NULL;
}

LLVMValueRef lower_buffer_dimensions(IntrinsicCall *call) {
    call->values[0] = build_op(call->module, OP_BUFFER_SIZE, call->module->i32, call->handle);
    if (call->count > 1)
        call->values[1] = build_op(call->module, OP_BUFFER_STRIDE, call->module->i32, call->handle);
    return NULL;
}
