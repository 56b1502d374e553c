// Lowers the intrinsics of the vk namespace.
#include "frontends/hlsl/emit/inline_spirv.h"
#include "frontends/hlsl/lowering/lowering.h"

static Place address_place(IntrinsicCall *call, const Type *type) {
    LLVMValueRef alignment = call->values[call->count - 1];
    if (alignment && !LLVMIsAConstantInt(alignment))
        refuse_call(call, "the alignment must be a constant");
    uint32_t bytes =
        alignment && LLVMIsAConstantInt(alignment) ? LLVMConstIntGetZExtValue(alignment) : sizeof(uint32_t);
    // What is promised for the whole holds for its parts only up to their own size.
    uint32_t least = is_numeric(type) && !has_rows(type) ? bytes : packed_alignment(type);
    return (Place){.kind = PLACE_BYTES,
                   .type = type,
                   .index = call->values[0],
                   .alignment = least < bytes ? least : bytes};
}

LLVMValueRef lower_address_load(IntrinsicCall *call) {
    call->result_place = snapshot(call->e, address_place(call, call->expr->type));
    return NULL;
}

LLVMValueRef lower_address_store(IntrinsicCall *call) {
    const Type *type = argument_type(call, 1);
    copy_place(call->e, address_place(call, type),
               call->values[1] ? value_place(type, call->values[1]) : call->places[1]);
    return NULL;
}

LLVMValueRef lower_read_clock(IntrinsicCall *call) {
    if (!LLVMIsAConstantInt(call->values[0]))
        return refuse_call(call, "the scope must be a constant");
    return build_clock_read(call->e, call->values[0]);
}

LLVMValueRef lower_execution_mode(IntrinsicCall *call) {
    uint32_t count = 0;
    for (; count < call->count && call->values[count]; count++)
        if (!LLVMIsAConstantInt(call->values[count]))
            return refuse_call(call, "an execution mode and its operands must be constants");
    return build_op_array(call->module, OP_SPIRV_MODE, NULL, call->values, count);
}
