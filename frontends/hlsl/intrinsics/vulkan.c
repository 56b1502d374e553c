// The intrinsics of the vk namespace.
#include "frontends/hlsl/intrinsics/lowering.h"

static Place address_place(IntrinsicCall *call, const Type *type) {
    LLVMValueRef alignment = call->values[call->count - 1];
    if (alignment && !LLVMIsAConstantInt(alignment))
        refuse_call(call, "the alignment must be a constant");
    uint32_t bytes =
        alignment && LLVMIsAConstantInt(alignment) ? LLVMConstIntGetZExtValue(alignment) : sizeof(uint32_t);
    // What is promised for the whole holds for its parts only up to their own size.
    uint32_t least = is_numeric(type) && type->kind != TYPE_MATRIX ? bytes : packed_alignment(type);
    return (Place){.kind = PLACE_BYTES,
                   .type = type,
                   .index = call->values[0],
                   .alignment = least < bytes ? least : bytes};
}

static LLVMValueRef lower_address_load(IntrinsicCall *call) {
    call->result_place = snapshot(call->e, address_place(call, call->expr->type));
    return NULL;
}

static LLVMValueRef lower_address_store(IntrinsicCall *call) {
    const Type *type = argument_type(call, 1);
    copy_place(call->e, address_place(call, type),
               call->values[1] ? value_place(type, call->values[1]) : call->places[1]);
    return NULL;
}

const Intrinsic vulkan_intrinsics[] = {
    {"RawBufferLoad", "F: uint64_t | uint", lower_address_load, .op = OP_ADDRESS_LOAD},
    {"RawBufferStore", "void: uint64_t F | uint", lower_address_store, .op = OP_ADDRESS_STORE},
    {0},
};
