// Lowers the methods of a node's input and outputs.
#include "frontends/hlsl/interface/resources.h"
#include "frontends/hlsl/lowering/lowering.h"

// The operation's last operand says what type the output's records have.
LLVMValueRef lower_output_op(IntrinsicCall *call) {
    Module *module = call->module;
    LLVMValueRef record = call->object->element ? record_type_handle(call->e, call->object) : NULL;
    if (call->row->op == OP_NODE_OUTPUT_AT)
        return build_op(module, OP_NODE_OUTPUT_AT, call->result, call->handle, call->values[0], record);
    return build_op(module, OP_ALLOCATE_RECORDS, call->result, call->handle, call->values[0],
                    const_i32(module, call->row->constant), record);
}

LLVMValueRef lower_finish_sharing(IntrinsicCall *call) {
    if (!find_attribute(call->object->element->record->attributes, ATTRIBUTE_NODE_TRACKS_SHARING))
        return refuse_call(
            call, "FinishedCrossGroupSharing needs a record whose struct has [NodeTrackRWInputSharing]");
    return lower_op(call);
}
