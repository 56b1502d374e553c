// The methods of textures, typed buffers, feedback textures and subpass inputs.
#include "frontends/hlsl/intrinsics/lowering.h"

enum { AT_LEVEL_ZERO = 1, GATHERED_TEXELS = 4 };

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

static LLVMValueRef lower_sample(IntrinsicCall *call) {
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

static LLVMValueRef lower_gather(IntrinsicCall *call) {
    if (call->object->object->shape != SHAPE_2D && call->object->object->shape != SHAPE_CUBE)
        return refuse_call(call, "only 2D and cube textures can be gathered from");
    return gather_at(call, named_value(call, "offset"));
}

// With an offset for each texel, each comes from a gather of its own.
static LLVMValueRef lower_gather_four(IntrinsicCall *call) {
    uint32_t first = find_parameter(call, "offset");
    LLVMValueRef texels[GATHERED_TEXELS];
    if (first == UNSET || call->object->object->shape != SHAPE_2D)
        return lower_gather(call);
    for (unsigned i = 0; i < GATHERED_TEXELS; i++)
        texels[i] = build_component(call->module, gather_at(call, call->values[first + i]), i);
    return build_vector(call->module, texels, GATHERED_TEXELS);
}

static LLVMValueRef lower_load(IntrinsicCall *call) {
    LLVMValueRef coordinate = named_value(call, "texel"), level = named_value(call, "level"),
                 both = named_value(call, "texel_and_mip");
    if (both) {
        unsigned axes = component_count(LLVMTypeOf(both)) - 1;
        coordinate = build_slice(call->module, both, 0, axes);
        level = build_component(call->module, both, axes);
    }
    return fetch(call, VALUE_LIST(call->handle, coordinate, level, named_value(call, "offset")));
}

static LLVMValueRef lower_dimensions(IntrinsicCall *call) {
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

static LLVMValueRef lower_level_of_detail(IntrinsicCall *call) {
    return build_op(call->module, OP_TEXTURE_LOD, call->result, call->handle, sampler_of(call),
                    named_value(call, "direction"), const_i32(call->module, call->row->constant));
}

static LLVMValueRef lower_feedback(IntrinsicCall *call) {
    return build_op(call->module, OP_WRITE_FEEDBACK, NULL, call->handle, call->values[0], call->values[1],
                    named_value(call, "coordinate"), named_value(call, "bias"), named_value(call, "lod"),
                    named_value(call, "ddx"), named_value(call, "ddy"), named_value(call, "min_lod"));
}

#define SAMPLED .objects = OBJECT_BIT(TEXTURE), .excluded_flags = OBJECT_WRITABLE | OBJECT_MULTISAMPLED
#define GATHERS(channel, number) \
    {"Gather" channel,   "E4: sampler coordinate | offset &status", \
     lower_gather,       .op = OP_GATHER, \
     .constant = number, SAMPLED}, \
        {"Gather" channel,   "E4: sampler coordinate offset offset offset offset | &status", \
         lower_gather_four,  .op = OP_GATHER, \
         .constant = number, SAMPLED}, \
        {"GatherCmp" channel, "E4: comparer coordinate compare | offset &status", \
         lower_gather,        .op = OP_GATHER, \
         .constant = number,  SAMPLED}, \
    { \
        "GatherCmp" channel, "E4: comparer coordinate compare offset offset offset offset | &status", \
            lower_gather_four, .op = OP_GATHER, .constant = number, SAMPLED \
    }
#define FEEDBACK(name, parameters) \
    {"WriteSamplerFeedback" name, "void: texture sampler coordinate " parameters, lower_feedback, \
     .op = OP_WRITE_FEEDBACK, .objects = OBJECT_BIT(FEEDBACK_TEXTURE)}

const Intrinsic texture_methods[] = {
    {"Sample", "E: sampler coordinate | offset min_lod &status", lower_sample, .op = OP_SAMPLE, SAMPLED},
    {"SampleLevel", "E: sampler coordinate lod | offset &status", lower_sample, .op = OP_SAMPLE_LEVEL,
     SAMPLED},
    {"SampleBias", "E: sampler coordinate bias | offset min_lod &status", lower_sample, .op = OP_SAMPLE,
     SAMPLED},
    {"SampleGrad", "E: sampler coordinate ddx ddy | offset min_lod &status", lower_sample,
     .op = OP_SAMPLE_GRAD, SAMPLED},
    {"SampleCmp", "float: comparer coordinate compare | offset min_lod &status", lower_sample,
     .op = OP_SAMPLE, SAMPLED},
    {"SampleCmpLevelZero", "float: comparer coordinate compare | offset &status", lower_sample,
     .op = OP_SAMPLE_LEVEL, .constant = AT_LEVEL_ZERO, SAMPLED},
    {"SampleCmpLevel", "float: comparer coordinate compare lod | offset &status", lower_sample,
     .op = OP_SAMPLE_LEVEL, SAMPLED},
    {"SampleCmpBias", "float: comparer coordinate compare bias | offset min_lod &status", lower_sample,
     .op = OP_SAMPLE, SAMPLED},
    {"SampleCmpGrad", "float: comparer coordinate compare ddx ddy | offset min_lod &status", lower_sample,
     .op = OP_SAMPLE_GRAD, SAMPLED},
    {"Load", "E: texel_and_mip | offset &status", lower_load, .op = OP_TEXTURE_LOAD, SAMPLED},
    {"Load", "E: texel level | offset &status", lower_load, .op = OP_TEXTURE_LOAD,
     .objects = OBJECT_BIT(TEXTURE), .needed_flags = OBJECT_MULTISAMPLED, .excluded_flags = OBJECT_WRITABLE},
    {"Load", "E: texel level | &status", lower_load, .op = OP_TEXTURE_LOAD, .objects = OBJECT_BIT(TEXTURE),
     .needed_flags = OBJECT_MULTISAMPLED | OBJECT_WRITABLE},
    {"Load", "E: texel | &status", lower_load, .op = OP_TEXTURE_LOAD, .objects = OBJECT_BIT(TEXTURE),
     .needed_flags = OBJECT_WRITABLE, .excluded_flags = OBJECT_MULTISAMPLED},
    {"Load", "E: texel | &status", lower_load, .op = OP_TEXTURE_LOAD, .objects = OBJECT_BIT(TYPED_BUFFER)},
    {"GetDimensions", "void: &width &height &depth &layers &samples", lower_dimensions,
     .objects = OBJECT_BIT(TEXTURE) | OBJECT_BIT(TYPED_BUFFER) | OBJECT_BIT(FEEDBACK_TEXTURE)},
    {"GetDimensions", "void: level &width &height &depth &layers &levels", lower_dimensions, SAMPLED},
    GATHERS("", 0),
    GATHERS("Red", 0),
    GATHERS("Green", 1),
    GATHERS("Blue", 2),
    GATHERS("Alpha", 3),
    {"GatherRaw", "E4: sampler coordinate | offset &status", lower_gather, .op = OP_GATHER_RAW, SAMPLED},
    {"CalculateLevelOfDetail", "float: any_sampler direction", lower_level_of_detail, .constant = true,
     SAMPLED},
    {"CalculateLevelOfDetailUnclamped", "float: any_sampler direction", lower_level_of_detail, SAMPLED},
    {"GetSamplePosition", "float2: int", lower_op, .op = OP_SAMPLE_POSITION, .objects = OBJECT_BIT(TEXTURE),
     .needed_flags = OBJECT_MULTISAMPLED},
    {"SubpassLoad", "E:", lower_load, .op = OP_TEXTURE_LOAD, .objects = OBJECT_BIT(SUBPASS_INPUT),
     .excluded_flags = OBJECT_MULTISAMPLED},
    {"SubpassLoad", "E: level", lower_load, .op = OP_TEXTURE_LOAD, .objects = OBJECT_BIT(SUBPASS_INPUT),
     .needed_flags = OBJECT_MULTISAMPLED},
    FEEDBACK("", "| min_lod"),
    FEEDBACK("Bias", "bias | min_lod"),
    FEEDBACK("Grad", "ddx ddy | min_lod"),
    FEEDBACK("Level", "lod"),
    {0},
};
