// Translates sampling, loads, stores and queries of textures and typed buffers.
#include "targets/dxil/translate/translator.h"

enum { CHANNELS = 4, MOST_DIMENSIONS = 3, LEVELS_MEMBER = 3 };

// A 64-bit channel takes two 32-bit ones.
static DxType *channel_type(Translator *t, DxType *type) {
    return type->size == 64 ? t->dx->i32 : type;
}

static Parts *read_channels(Translator *t, DxValue *result) {
    DxType *type = result_scalar(t), *channel = result->type->members[0];
    uint32_t count = loaded_count(t);
    Parts *channels = new_parts(t, count * type->size / channel->size);
    if (channels->count > CHANNELS)
        return refuse_instruction(t, "a texel has at most 16 bytes");
    for (uint32_t i = 0; i < channels->count; i++)
        channels->at[i] = dx_member(t->builder, result, i);
    return with_status(t, reinterpret_parts(t, channels, type, count), result);
}

// The validator wants an offset for each dimension or none at all, and cubes take none.
static void add_offsets(Translator *t, Arguments *arguments, const Parts *offsets, uint32_t count) {
    const Resource *texture = operand_binding(t, ACCESSED_HANDLE)->resource;
    uint32_t dimensions = texture->shape == SHAPE_CUBE ? 0 : texture_dimensions(texture->shape);
    for (uint32_t i = 0; i < count; i++)
        add_argument(arguments, i >= dimensions ? NULL : offsets->count ? offsets->at[i] : dx_i32(t->dx, 0));
}

static Arguments sampling_arguments(Translator *t, uint32_t offset_count) {
    Arguments arguments = {{operand_scalar(t, ACCESSED_HANDLE), operand_scalar(t, SAMPLING_SAMPLER)}, 2};
    add_parts(&arguments, operand_parts(t, SAMPLING_COORDINATE), CHANNELS);
    add_offsets(t, &arguments, operand_parts(t, SAMPLING_OFFSET), offset_count);
    return arguments;
}

// The validator refuses a constant outside the range of the hardware, so dxc clamps it.
static DxValue *clamp_bias(Translator *t, DxValue *bias) {
    static const float LEAST = -16, MOST = 15.99F;
    double value = bias->kind == DX_SCALAR ? dx_real_value(bias) : 0;
    return value < LEAST || value > MOST ? dx_real(t->dx, bias->type, value < LEAST ? LEAST : MOST) : bias;
}

static Parts *translate_sample(Translator *t, Op op) {
    Arguments arguments = sampling_arguments(t, MOST_DIMENSIONS);
    DxValue *compare = operand_scalar(t, SAMPLING_COMPARE),
            *level = operand_scalar(t, op == OP_SAMPLE ? SAMPLING_BIAS : SAMPLING_LOD);
    if (compare)
        add_argument(&arguments, compare);
    DxOp native;
    if (op == OP_SAMPLE_GRAD) {
        native = compare ? DXOP_SAMPLE_CMP_GRAD : DXOP_SAMPLE_GRAD;
        add_parts(&arguments, operand_parts(t, SAMPLING_DDX), MOST_DIMENSIONS);
        add_parts(&arguments, operand_parts(t, SAMPLING_DDY), MOST_DIMENSIONS);
    } else if (op == OP_SAMPLE_LEVEL) {
        bool is_zero = level->kind == DX_SCALAR && dx_real_value(level) == 0;
        native = !compare ? DXOP_SAMPLE_LEVEL : is_zero ? DXOP_SAMPLE_CMP_LEVEL_ZERO : DXOP_SAMPLE_CMP_LEVEL;
        add_argument(&arguments, level);
    } else if (level) {
        native = compare ? DXOP_SAMPLE_CMP_BIAS : DXOP_SAMPLE_BIAS;
        add_argument(&arguments, clamp_bias(t, level));
    } else {
        native = compare ? DXOP_SAMPLE_CMP : DXOP_SAMPLE;
    }
    if (op != OP_SAMPLE_LEVEL)
        add_argument(&arguments, operand_scalar(t, op_operand_count(t->instruction) - 1));
    return read_channels(t, call_with(t, native, channel_type(t, result_scalar(t)), &arguments));
}

static Parts *translate_gather(Translator *t, bool is_raw) {
    Arguments arguments = sampling_arguments(t, 2);
    if (is_raw)
        return read_channels(t, call_with(t, DXOP_GATHER_RAW, result_scalar(t), &arguments));
    DxValue *compare = operand_scalar(t, SAMPLING_COMPARE);
    add_argument(&arguments, operand_scalar(t, SAMPLING_CHANNEL));
    add_argument(&arguments, compare);
    return read_channels(t, call_with(t, compare ? DXOP_GATHER_CMP : DXOP_GATHER,
                                      channel_type(t, result_scalar(t)), &arguments));
}

static Parts *translate_load(Translator *t) {
    const Binding *binding = operand_binding(t, ACCESSED_HANDLE);
    const Resource *texture = binding->resource;
    DxType *channel = channel_type(t, result_scalar(t));
    if (texture->shape == SHAPE_SUBPASS)
        return refuse_instruction(t, "DXIL has no subpass inputs");
    if (binding->kind == DXR_TYPED_BUFFER)
        return read_channels(t, dx_call(t->builder, DXOP_BUFFER_LOAD, channel,
                                        operand_scalar(t, ACCESSED_HANDLE),
                                        operand_scalar(t, TEXTURE_LOAD_COORDINATE)));
    DxValue *level = operand_scalar(t, TEXTURE_LOAD_LEVEL);
    bool has_level = !texture->is_writable || texture->is_multisampled;
    Arguments arguments = {{operand_scalar(t, ACCESSED_HANDLE), !has_level ? NULL
                                                                : level    ? level
                                                                           : dx_i32(t->dx, 0)},
                           2};
    add_parts(&arguments, operand_parts(t, TEXTURE_LOAD_COORDINATE), MOST_DIMENSIONS);
    add_parts(&arguments, operand_parts(t, TEXTURE_LOAD_OFFSET), MOST_DIMENSIONS);
    return read_channels(t, call_with(t, DXOP_TEXTURE_LOAD, channel, &arguments));
}

static Parts *translate_store(Translator *t) {
    const Binding *binding = operand_binding(t, ACCESSED_HANDLE);
    Parts *values = operand_parts(t, STORE_VALUE);
    DxType *type = values->at[0]->type, *channel = channel_type(t, type);
    values = reinterpret_parts(t, values, channel, values->count * type->size / channel->size);
    bool is_buffer = binding->kind == DXR_TYPED_BUFFER, has_samples = binding->resource->is_multisampled;
    Arguments arguments = {{operand_scalar(t, ACCESSED_HANDLE)}, 1};
    add_parts(&arguments, operand_parts(t, TEXTURE_STORE_COORDINATE), is_buffer ? 2 : MOST_DIMENSIONS);
    for (uint32_t i = 0; i < CHANNELS; i++) // all four must be written
        add_argument(&arguments, values->at[i % values->count]);
    add_argument(&arguments, dx_i8(t->dx, (1 << CHANNELS) - 1));
    add_argument(&arguments, operand_scalar(t, TEXTURE_STORE_LEVEL) ? operand_scalar(t, TEXTURE_STORE_LEVEL)
                                                                    : dx_i32(t->dx, 0));
    DxOp native = is_buffer     ? DXOP_BUFFER_STORE
                  : has_samples ? DXOP_TEXTURE_STORE_SAMPLE
                                : DXOP_TEXTURE_STORE;
    return single_part(t, call_with(t, native, channel, &arguments));
}

static DxValue *dimensions_at(Translator *t, DxValue *level) {
    const Resource *texture = operand_binding(t, ACCESSED_HANDLE)->resource;
    bool has_levels = texture->shape != SHAPE_BUFFER && !texture->is_multisampled;
    return dx_call(t->builder, DXOP_GET_DIMENSIONS, NULL, operand_scalar(t, ACCESSED_HANDLE),
                   !has_levels ? NULL
                   : level     ? level
                               : dx_i32(t->dx, 0));
}

static Parts *translate_feedback(Translator *t) {
    Arguments arguments = {{operand_scalar(t, ACCESSED_HANDLE), operand_scalar(t, FEEDBACK_TEXTURE),
                            operand_scalar(t, FEEDBACK_SAMPLER)},
                           3};
    add_parts(&arguments, operand_parts(t, FEEDBACK_COORDINATE), CHANNELS);
    DxOp native = DXOP_FEEDBACK;
    if (operand_scalar(t, FEEDBACK_DDX)) {
        native = DXOP_FEEDBACK_GRAD;
        add_parts(&arguments, operand_parts(t, FEEDBACK_DDX), MOST_DIMENSIONS);
        add_parts(&arguments, operand_parts(t, FEEDBACK_DDY), MOST_DIMENSIONS);
    } else if (operand_scalar(t, FEEDBACK_BIAS) || operand_scalar(t, FEEDBACK_LOD)) {
        native = operand_scalar(t, FEEDBACK_BIAS) ? DXOP_FEEDBACK_BIAS : DXOP_FEEDBACK_LEVEL;
        add_argument(&arguments,
                     operand_scalar(t, native == DXOP_FEEDBACK_BIAS ? FEEDBACK_BIAS : FEEDBACK_LOD));
    }
    add_argument(&arguments, operand_scalar(t, FEEDBACK_MIN_LOD));
    return single_part(t, call_with(t, native, NULL, &arguments));
}

Parts *translate_texture_op(Translator *t, Op op) {
    DxBuilder *b = t->builder;
    switch (op) {
    case OP_SAMPLE:
    case OP_SAMPLE_LEVEL:
    case OP_SAMPLE_GRAD: return translate_sample(t, op);
    case OP_GATHER:
    case OP_GATHER_RAW: return translate_gather(t, op == OP_GATHER_RAW);
    case OP_TEXTURE_LOAD: return translate_load(t);
    case OP_TEXTURE_STORE: return translate_store(t);
    case OP_TEXTURE_ATOMIC: return translate_atomic(t, operand_parts(t, TEXTURE_ATOMIC_COORDINATE));
    case OP_TEXTURE_SIZE: return members_of(t, dimensions_at(t, operand_scalar(t, TEXTURE_SIZE_LEVEL)));
    case OP_TEXTURE_LEVELS: return single_part(t, dx_member(b, dimensions_at(t, NULL), LEVELS_MEMBER));
    case OP_TEXTURE_LOD: {
        Arguments arguments = {{operand_scalar(t, ACCESSED_HANDLE), operand_scalar(t, SAMPLING_SAMPLER)}, 2};
        add_parts(&arguments, operand_parts(t, SAMPLING_COORDINATE), MOST_DIMENSIONS);
        add_argument(&arguments, dx_bool(t->dx, op_constant(t->instruction, TEXTURE_LOD_CLAMPED)));
        return single_part(t, call_with(t, DXOP_CALCULATE_LOD, t->dx->f32, &arguments));
    }
    case OP_SAMPLE_POSITION:
        if (!operand_scalar(t, ACCESSED_HANDLE))
            return members_of(
                t, dx_call(b, DXOP_TARGET_SAMPLE_POSITION, NULL, operand_scalar(t, SAMPLE_POSITION_SAMPLE)));
        return members_of(t, dx_call(b, DXOP_SAMPLE_POSITION, NULL, operand_scalar(t, ACCESSED_HANDLE),
                                     operand_scalar(t, SAMPLE_POSITION_SAMPLE)));
    case OP_TARGET_SAMPLE_COUNT: return single_part(t, dx_nullary_call(b, DXOP_TARGET_SAMPLE_COUNT, NULL));
    case OP_IS_MAPPED: return each_component(t, DXOP_IS_MAPPED);
    case OP_WRITE_FEEDBACK: return translate_feedback(t);
    default: return NULL;
    }
}
