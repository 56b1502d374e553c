// Lowers the methods of textures, typed buffers, feedback textures and subpass inputs.
#include "frontends/hlsl/lowering/lowering.h"

enum { GATHERED_TEXELS = 4 };

static LLVMValueRef sampler_of(const IntrinsicCall *call) {
    return call->object->object->flags & OBJECT_HOLDS_SAMPLER ? call->handle : call->values[0];
}

// Builds the row's operation, with the status if the call asks for it.
static LLVMValueRef fetch(IntrinsicCall *call, const LLVMValueRef *operands, unsigned count) {
    Module *module = call->module;
    LLVMTypeRef type = stored_llvm_type(call->e, call->expr->type);
    bool has_status = find_parameter(call, "status") != UNSET;
    if (has_status)
        type = LLVMStructTypeInContext(module->context, (LLVMTypeRef[]){type, module->i32}, 2, false);
    LLVMValueRef result = build_op_array(module, call->row->op, type, operands, count);
    if (has_status) {
        set_output(call, "status", LLVMBuildExtractValue(module->builder, result, 1, ""));
        result = LLVMBuildExtractValue(module->builder, result, 0, "");
    }
    return from_stored_form(call->e, call->expr->type, result);
}

LLVMValueRef lower_sample(IntrinsicCall *call) {
    LLVMValueRef operands[MAX_INTRINSIC_PARAMETERS] = {
        call->handle, sampler_of(call), named_value(call, "coordinate"), named_value(call, "offset"),
        named_value(call, "compare")};
    unsigned count = 5;
    if (call->row->op == OP_SAMPLE_LEVEL) {
        operands[count++] = call->row->constant == AT_LEVEL_ZERO ? const_float(call->module->f32, 0)
                                                                 : named_value(call, "lod");
        return fetch(call, operands, count);
    }
    operands[count++] = named_value(call, call->row->op == OP_SAMPLE ? "bias" : "ddx");
    if (call->row->op == OP_SAMPLE_GRAD)
        operands[count++] = named_value(call, "ddy");
    operands[count++] = named_value(call, "min_lod");
    return fetch(call, operands, count);
}

static LLVMValueRef gather_at(IntrinsicCall *call, LLVMValueRef offset) {
    LLVMValueRef operands[] = {call->handle,
                               sampler_of(call),
                               named_value(call, "coordinate"),
                               offset,
                               named_value(call, "compare"),
                               const_i32(call->module, call->row->constant)};
    unsigned count = call->row->op == OP_GATHER_RAW ? 4 : COUNT_OF(operands);
    return fetch(call, operands, count);
}

LLVMValueRef lower_gather(IntrinsicCall *call) {
    if (call->object->object->shape != SHAPE_2D && call->object->object->shape != SHAPE_CUBE)
        return refuse_call(call, "only 2D and cube textures can be gathered from");
    return gather_at(call, named_value(call, "offset"));
}

// With an offset for each texel, each comes from a gather of its own.
LLVMValueRef lower_gather_four(IntrinsicCall *call) {
    uint32_t first = find_parameter(call, "offset");
    LLVMValueRef texels[GATHERED_TEXELS];
    if (first == UNSET || call->object->object->shape != SHAPE_2D)
        return lower_gather(call);
    for (unsigned i = 0; i < GATHERED_TEXELS; i++)
        texels[i] = build_component(call->module, gather_at(call, call->values[first + i]), i);
    return build_vector(call->module, texels, GATHERED_TEXELS);
}

LLVMValueRef lower_load(IntrinsicCall *call) {
    LLVMValueRef coordinate = named_value(call, "texel"), level = named_value(call, "level"),
                 both = named_value(call, "texel_and_mip");
    if (both) {
        unsigned axes = component_count(LLVMTypeOf(both)) - 1;
        coordinate = build_slice(call->module, both, 0, axes);
        level = build_component(call->module, both, axes);
    }
    return fetch(call, VALUE_LIST(call->handle, coordinate, level, named_value(call, "offset")));
}

LLVMValueRef lower_dimensions(IntrinsicCall *call) {
    static const char *const sizes[] = {"width", "height", "depth", "layers"};
    Module *module = call->module;
    const ObjectInfo *object = call->object->object;
    unsigned count = 0;
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        count += find_parameter(call, sizes[i]) != UNSET;
    LLVMValueRef level = named_value(call, "level");
    if (!level && object->kind == OBJECT_TEXTURE &&
        !(object->flags & (OBJECT_WRITABLE | OBJECT_MULTISAMPLED)))
        level = const_i32(module, 0);
    LLVMValueRef size = build_op(module, OP_TEXTURE_SIZE, vector_of(module->i32, count), call->handle, level);
    for (unsigned i = 0, next = 0; i < COUNT_OF(sizes); i++)
        if (find_parameter(call, sizes[i]) != UNSET)
            set_output(call, sizes[i], build_component(module, size, next++));
    const char *last = object->flags & OBJECT_MULTISAMPLED ? "samples" : "levels";
    if (find_parameter(call, last) != UNSET)
        set_output(call, last, build_op(module, OP_TEXTURE_LEVELS, module->i32, call->handle));
    return NULL;
}

LLVMValueRef lower_level_of_detail(IntrinsicCall *call) {
    return build_op(call->module, OP_TEXTURE_LOD, call->result, call->handle, sampler_of(call),
                    named_value(call, "direction"), const_i32(call->module, call->row->constant));
}

LLVMValueRef lower_feedback(IntrinsicCall *call) {
    return build_op(call->module, OP_WRITE_FEEDBACK, NULL, call->handle, call->values[0], call->values[1],
                    named_value(call, "coordinate"), named_value(call, "bias"), named_value(call, "lod"),
                    named_value(call, "ddx"), named_value(call, "ddy"), named_value(call, "min_lod"));
}
