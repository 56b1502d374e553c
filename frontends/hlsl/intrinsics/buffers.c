// The methods of raw and structured buffers.
#include "frontends/hlsl/intrinsics/lowering.h"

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

static LLVMValueRef lower_buffer_load(IntrinsicCall *call) {
    Place element = element_at(call, call->expr->type, call->values[0]);
    if (find_parameter(call, "status") != UNSET)
        set_output(call, "status", load_status(call));
    call->result_place =
        element.is_read_only && is_aggregate(element.type) ? element : snapshot(call->e, element);
    return NULL;
}

static LLVMValueRef lower_buffer_store(IntrinsicCall *call) {
    copy_place(call->e, element_at(call, argument_type(call, 1), call->values[0]), given_place(call, 1));
    return NULL;
}

static LLVMValueRef count_by(IntrinsicCall *call, int step) {
    return build_op(call->module, OP_BUFFER_COUNT, call->module->i32, call->handle,
                    const_i32(call->module, step));
}

static LLVMValueRef lower_append(IntrinsicCall *call) {
    copy_place(call->e, element_at(call, call->object->element, count_by(call, 1)), given_place(call, 0));
    return NULL;
}

static LLVMValueRef lower_consume(IntrinsicCall *call) {
    call->result_place = snapshot(call->e, element_at(call, call->object->element, count_by(call, -1)));
    return NULL;
}

static LLVMValueRef lower_buffer_dimensions(IntrinsicCall *call) {
    call->values[0] = build_op(call->module, OP_BUFFER_SIZE, call->module->i32, call->handle);
    if (call->count > 1)
        call->values[1] = build_op(call->module, OP_BUFFER_STRIDE, call->module->i32, call->handle);
    return NULL;
}

#define RAW .objects = OBJECT_BIT(RAW_BUFFER)
#define STRUCTURED .objects = OBJECT_BIT(STRUCTURED_BUFFER)
#define WRITABLE .needed_flags = OBJECT_WRITABLE

const Intrinsic buffer_methods[] = {
    {"Load", "F: uint | &status", lower_buffer_load, RAW},
    {"Load2", "uint2: uint | &status", lower_buffer_load, RAW},
    {"Load3", "uint3: uint | &status", lower_buffer_load, RAW},
    {"Load4", "uint4: uint | &status", lower_buffer_load, RAW},
    {"Store", "void: uint F", lower_buffer_store, RAW, WRITABLE},
    {"Store2", "void: uint uint2", lower_buffer_store, RAW, WRITABLE},
    {"Store3", "void: uint uint3", lower_buffer_store, RAW, WRITABLE},
    {"Store4", "void: uint uint4", lower_buffer_store, RAW, WRITABLE},
    {"GetDimensions", "void: &uint", lower_buffer_dimensions, RAW},
    {"Load", "E: int | &status", lower_buffer_load, STRUCTURED},
    {"GetDimensions", "void: &uint &uint", lower_buffer_dimensions,
     STRUCTURED | OBJECT_BIT(APPEND_BUFFER) | OBJECT_BIT(CONSUME_BUFFER)},
    {"IncrementCounter", "uint:", lower_op_with_constant, .op = OP_BUFFER_COUNT, .constant = 1, STRUCTURED,
     WRITABLE},
    {"DecrementCounter", "uint:", lower_op_with_constant, .op = OP_BUFFER_COUNT, .constant = (uint32_t)-1,
     STRUCTURED, WRITABLE},
    {"Append", "void: E", lower_append, .objects = OBJECT_BIT(APPEND_BUFFER)},
    {"Consume", "E:", lower_consume, .objects = OBJECT_BIT(CONSUME_BUFFER)},
    {0},
};
