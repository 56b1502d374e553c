// Lowers the intrinsics of waves and quads.
#include "frontends/hlsl/lowering/lowering.h"

LLVMValueRef lower_reduce(IntrinsicCall *call) {
    Reduction reduction = call->row->constant;
    if (base_info[call->base].is_unsigned && (reduction == REDUCE_MIN || reduction == REDUCE_MAX))
        reduction = reduction == REDUCE_MIN ? REDUCE_UMIN : REDUCE_UMAX;
    LLVMValueRef operands[] = {call->values[0], const_i32(call->module, reduction), call->values[1]};
    return build_op_array(call->module, call->row->op, call->result, operands, call->count + 1);
}

LLVMValueRef lower_match(IntrinsicCall *call) {
    LLVMValueRef lanes = NULL;
    for (uint32_t row = 0; row < row_count(argument_type(call, 0)); row++) {
        LLVMValueRef equal =
            build_op(call->module, OP_WAVE_MATCH, call->result, number_row(call->e, call->values[0], row));
        lanes = lanes ? build_binary(call->module, LLVMAnd, lanes, equal) : equal;
    }
    return lanes;
}
