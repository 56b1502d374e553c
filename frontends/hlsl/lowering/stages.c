// Lowers derivatives, interpolation, meshes and streams.
#include "frontends/hlsl/interface/resources.h"
#include "frontends/hlsl/lowering/lowering.h"

LLVMValueRef lower_fwidth(IntrinsicCall *call) {
    Module *module = call->module;
    LLVMValueRef across = build_intrinsic(module, "llvm.fabs", call->result,
                                          build_op(module, OP_DDX_COARSE, call->result, call->values[0]));
    return apply(call, TOKEN_PLUS, across,
                 build_intrinsic(module, "llvm.fabs", call->result,
                                 build_op(module, OP_DDY_COARSE, call->result, call->values[0])));
}

LLVMValueRef lower_clip(IntrinsicCall *call) {
    const Type *type = argument_type(call, 0);
    LLVMValueRef is_outside = NULL;
    for (uint32_t i = 0; i < components_of(type); i++) {
        LLVMValueRef component = number_component(call->e, type, call->values[0], i);
        component = apply(call, TOKEN_LESS, component, LLVMConstNull(LLVMTypeOf(component)));
        is_outside = i ? build_binary(call->module, LLVMOr, is_outside, component) : component;
    }
    return build_op(call->module, OP_DISCARD, NULL, is_outside);
}

static LLVMValueRef evaluate_input(IntrinsicCall *call, Place place) {
    EntryPoint *entry = current_entry(call->e);
    if (place.kind != PLACE_STAGE || place.reader != OP_INPUT || entry->stage != STAGE_PIXEL)
        return refuse_call(call,
                           "the first argument must be an input of the pixel shader that is never changed");
    if (call->row->op == OP_INPUT_AT_VERTEX) {
        SignatureElement *element = &entry->elements.items[place.node->element];
        if (!element->is_flat && scalar_is_float(element->scalar))
            return refuse_call(call, "GetAttributeAtVertex needs an input that is declared nointerpolation");
        element->is_per_vertex = true;
    } else if (!has_float_base(place.type)) { // it is the same everywhere
        return load_place(call->e, place);
    }
    place.reader = call->row->op;
    place.layer = call->values[1];
    return load_place(call->e, place);
}

// A cast that cuts a matrix is made afterwards.
LLVMValueRef lower_evaluation(IntrinsicCall *call) {
    const Expr *argument = call->expr->arguments.items[0];
    if (argument->kind != EXPR_CONVERT || argument->left->kind != EXPR_VARIABLE ||
        argument->left->type->base != argument->type->base)
        return evaluate_input(call, call->places[0]);
    Place whole = emit_place(call->e, argument->left);
    call->result = value_llvm_type(call->e, whole.type);
    return convert_number(call->e, evaluate_input(call, whole), whole.type, argument->type);
}

LLVMValueRef lower_target_sample_position(IntrinsicCall *call) {
    return build_op(call->module, OP_SAMPLE_POSITION, call->result, NULL, call->values[0]);
}

LLVMValueRef lower_nonuniform(IntrinsicCall *call) {
    const Type *type = argument_type(call, 0);
    Base base = has_float_base(type) || type->base == BASE_BOOL ? BASE_UINT : type->base;
    LLVMValueRef index = convert_components(call->e, call->values[0], type->base, base);
    LLVMValueRef marked = build_op(call->module, OP_NONUNIFORM, LLVMTypeOf(index), index);
    return convert_components(call->e, marked, base, type->base);
}

LLVMValueRef lower_dispatch_mesh(IntrinsicCall *call) {
    Emitter *e = call->e;
    Place given = call->places ? call->places[3] : (Place){0};
    if (!given.kind || given.type->kind != TYPE_STRUCT)
        return refuse_call(call, "a payload must be a struct");
    Place payload = given.is_payload && !given.path
                        ? given
                        : payload_place(e, sent_payload(e, RESOURCE_TASK_PAYLOAD, given.type), given.type);
    if (payload.base != given.base) {
        if (is_shared_memory(&given)) // other threads may still be filling it
            build_op(call->module, OP_BARRIER, NULL,
                     const_i32(call->module, BARRIER_SYNC | BARRIER_GROUP_MEMORY));
        copy_place(e, payload, given);
    }
    current_entry(e)->payload = op_constant(payload.base, HANDLE_RESOURCE);
    return build_op(call->module, OP_DISPATCH_MESH, NULL, build_vector(call->module, call->values, 3),
                    payload.base);
}

LLVMValueRef lower_stream(IntrinsicCall *call) {
    Place stream = call->places[call->count];
    if (stream.kind != PLACE_STAGE)
        return refuse_call(call, "this stream is not a parameter of the geometry shader");
    stream.type = call->object->element;
    if (call->count)
        copy_place(call->e, stream,
                   call->values[0] ? value_place(stream.type, call->values[0]) : call->places[0]);
    return build_op(call->module, call->row->op, NULL, const_i32(call->module, stream.node->stream));
}
