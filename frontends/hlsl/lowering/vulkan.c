// Lowers the intrinsics of the vk namespace.
#include "frontends/hlsl/emit/inline_spirv.h"
#include "frontends/hlsl/lowering/lowering.h"

static Place address_place(IntrinsicCall *call, const Type *type) {
    LLVMValueRef alignment = call->values[call->count - 1];
    if (alignment && !LLVMIsAConstantInt(alignment))
        refuse_call(call, "the alignment must be a constant");
    uint32_t bytes =
        alignment && LLVMIsAConstantInt(alignment) ? LLVMConstIntGetZExtValue(alignment) : sizeof(uint32_t);
    if (!bytes || bytes & (bytes - 1)) {
        refuse_call(call, "the alignment must be a power of two");
        bytes = 1;
    }
    if (!is_numeric(type) || has_rows(type)) // it lies as in a structured buffer
        return pointee_place(call->e, type, call->values[0], bytes);
    return (Place){.kind = PLACE_BYTES, .type = type, .index = call->values[0], .alignment = bytes};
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
        if (!LLVMIsAConstantInt(call->values[count]) &&
            !(count && call->row->op == OP_SPIRV_MODE_ID && argument_type(call, count)->kind != TYPE_VECTOR &&
              components_of(argument_type(call, count)) == 1))
            return refuse_call(call, "an execution mode and its operands must be constants");
    return build_op_array(call->module, call->row->op, NULL, call->values, count);
}
