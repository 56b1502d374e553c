// Upgrades the accesses to buffers and textures.
#include "ir/normalize/reader.h"

enum { CHANNELS = 4, STATUS = 4, LEVELS = 3, ROW_SIZE = 16, MOST_OPERANDS = 9 };

// A call whose first operand is a handle.
typedef struct Use {
    DxilReader *reader;
    Module *module;
    LLVMValueRef handle;
    const Resource *resource;
    unsigned dimensions, coordinates; // the second counts the layer too
} Use;

static unsigned used_channels(const Use *use) {
    uint32_t used = used_members(use->reader) & ((1U << CHANNELS) - 1);
    return used ? 32 - (unsigned)__builtin_clz(used) : 1;
}

// DXIL moves a 64-bit texel as pairs of words.
static LLVMTypeRef wide_texel(const Use *use) {
    bool is_wide = use->resource->kind == RESOURCE_TEXTURE && scalar_size(use->resource->type->scalar) == 8;
    return is_wide ? scalar_llvm_type(use->module, use->resource->type->scalar) : NULL;
}

static bool build_load(const Use *use, Op op, unsigned channels, const LLVMValueRef *operands,
                       unsigned count) {
    Module *module = use->module;
    LLVMTypeRef scalar = member_scalar(use->reader), wide = scalar == module->i32 ? wide_texel(use) : NULL;
    channels += wide ? channels % 2 : 0;
    LLVMTypeRef members[] = {wide ? vector_of(wide, channels / 2) : vector_of(scalar, channels), module->i32};
    bool wants_status = used_members(use->reader) >> STATUS & 1;
    LLVMValueRef result = build_op_array(
        module, op, wants_status ? LLVMStructTypeInContext(module->context, members, 2, false) : members[0],
        operands, count);
    if (wants_status) {
        replace_members(use->reader, STATUS, LLVMBuildExtractValue(module->builder, result, 1, ""));
        result = LLVMBuildExtractValue(module->builder, result, 0, "");
    }
    replace_members(use->reader, 0,
                    LLVMBuildBitCast(module->builder, result, vector_of(scalar, channels), ""));
    return true;
}

static bool load_row(const Use *use) {
    Module *module = use->module;
    LLVMValueRef row = dxil_operand(use->reader, 1);
    LLVMTypeRef scalar = member_scalar(use->reader);
    uint32_t size = component_bits(scalar) / 8, used = used_members(use->reader);
    if (size == ROW_SIZE / CHANNELS && (used & (used - 1))) {
        replace_members(use->reader, 0,
                        build_op(module, OP_RAW_LOAD, vector_of(scalar, used_channels(use)), use->handle, row,
                                 const_i32(module, 0)));
        return true;
    }
    for (uint32_t i = 0; used >> i; i++)
        if (used >> i & 1)
            replace_members(
                use->reader, i,
                build_op(module, OP_RAW_LOAD, scalar, use->handle, row, const_i32(module, i * size)));
    return true;
}

// The index and the offset, from the coordinates that begin at operand `first`.
static LLVMValueRef index_at(const Use *use, unsigned first) {
    return use->resource->kind == RESOURCE_RAW_BUFFER ? const_i32(use->module, 0)
                                                      : dxil_operand(use->reader, first);
}

static LLVMValueRef offset_at(const Use *use, unsigned first) {
    return vector_operand(use->reader, first + (use->resource->kind != RESOURCE_RAW_BUFFER), 1);
}

static LLVMValueRef offsets_at(const Use *use, unsigned first, unsigned most) {
    if (use->resource->shape == SHAPE_CUBE)
        return NULL;
    LLVMValueRef offsets =
        vector_operand(use->reader, first, use->dimensions < most ? use->dimensions : most);
    return LLVMIsNull(offsets) ? NULL : offsets;
}

static bool is_signed(const Use *use) {
    const DataType *type = use->resource->type;
    return !type || type->kind >= DATA_ARRAY || scalar_is_signed(type->scalar);
}

// The coordinates begin at operand 1.
static bool store_texel(const Use *use, unsigned first_value, LLVMValueRef sample) {
    Module *module = use->module;
    unsigned channels = use->resource->type->columns;
    LLVMTypeRef wide = LLVMTypeOf(dxil_operand(use->reader, first_value)) == module->i32 && channels <= 2
                           ? wide_texel(use)
                           : NULL;
    LLVMValueRef value =
        to_stored(use->reader, vector_operand(use->reader, first_value, wide ? 2 * channels : channels),
                  is_signed(use));
    if (wide)
        value = LLVMBuildBitCast(module->builder, value, vector_of(wide, channels), "");
    return build_op(module, OP_TEXTURE_STORE, NULL, use->handle, value,
                    vector_operand(use->reader, 1, use->coordinates), sample);
}

static bool store_raw(const Use *use) {
    enum { FIRST_VALUE = 3, MASK = FIRST_VALUE + CHANNELS };
    unsigned count = (unsigned)__builtin_ctz(~(constant_operand(use->reader, MASK) % (1U << CHANNELS)));
    if (!count)
        return false;
    LLVMValueRef value =
        to_stored(use->reader, vector_operand(use->reader, FIRST_VALUE, count), is_signed(use));
    return build_op(use->module, OP_RAW_STORE, NULL, use->handle, value, index_at(use, 1), offset_at(use, 1));
}

static bool upgrade_atomic(const Use *use, bool compares) {
    enum { COMPARAND = 4, VALUE };
    DxilReader *reader = use->reader;
    Module *module = use->module;
    uint32_t atomic = compares ? ATOMIC_COMPARE_EXCHANGE : constant_operand(reader, 1),
             first = compares ? 1 : 2;
    bool is_texture = use->resource->kind == RESOURCE_TEXTURE;
    LLVMValueRef operands[] = {use->handle,
                               const_i32(module, atomic),
                               dxil_operand(reader, VALUE),
                               compares ? dxil_operand(reader, COMPARAND) : NULL,
                               is_texture ? vector_operand(reader, first, use->coordinates)
                                          : index_at(use, first),
                               offset_at(use, first)};
    LLVMTypeRef type = LLVMTypeOf(reader->call);
    if (is_texture && scalar_is_float(use->resource->type->scalar)) { // an exchange of the bits
        type = module->f32;
        operands[2] = LLVMBuildBitCast(module->builder, operands[2], type, "");
        operands[3] = compares ? LLVMBuildBitCast(module->builder, operands[3], type, "") : NULL;
    }
    return (compares || atomic <= ATOMIC_EXCHANGE) &&
           replace_call(reader, build_op_array(module, is_texture ? OP_TEXTURE_ATOMIC : OP_RAW_ATOMIC, type,
                                               operands, COUNT_OF(operands) - is_texture));
}

static bool upgrade_dimensions(const Use *use) {
    Module *module = use->module;
    const Resource *texture = use->resource;
    if (texture->kind != RESOURCE_TEXTURE && texture->kind != RESOURCE_FEEDBACK_TEXTURE) {
        replace_members(use->reader, 0, build_op(module, OP_BUFFER_SIZE, module->i32, use->handle));
        return true;
    }
    bool has_levels = !texture->is_writable && !texture->is_multisampled && texture->shape != SHAPE_BUFFER;
    uint32_t used = used_members(use->reader);
    if (used & ((1U << LEVELS) - 1))
        replace_members(use->reader, 0,
                        build_op(module, OP_TEXTURE_SIZE,
                                 vector_of(module->i32, use->coordinates - (texture->shape == SHAPE_CUBE)),
                                 use->handle, has_levels ? optional_operand(use->reader, 1) : NULL));
    if (used >> LEVELS & 1)
        replace_members(use->reader, LEVELS, build_op(module, OP_TEXTURE_LEVELS, module->i32, use->handle));
    return true;
}

// What follows the offsets. For each operand of the shared operation: - absent, 0 zero, s the next
// scalar, g the next three as a gradient.
static const struct {
    DxOp dxil;
    Op op;
    const char *operands;
} samplings[] = {
    {DXOP_SAMPLE, OP_SAMPLE, "--s"},
    {DXOP_SAMPLE_BIAS, OP_SAMPLE, "-ss"},
    {DXOP_SAMPLE_CMP, OP_SAMPLE, "s-s"},
    {DXOP_SAMPLE_CMP_BIAS, OP_SAMPLE, "sss"},
    {DXOP_SAMPLE_LEVEL, OP_SAMPLE_LEVEL, "-s"},
    {DXOP_SAMPLE_CMP_LEVEL, OP_SAMPLE_LEVEL, "ss"},
    {DXOP_SAMPLE_CMP_LEVEL_ZERO, OP_SAMPLE_LEVEL, "s0"},
    {DXOP_SAMPLE_GRAD, OP_SAMPLE_GRAD, "-ggs"},
    {DXOP_SAMPLE_CMP_GRAD, OP_SAMPLE_GRAD, "sggs"},
    {DXOP_FEEDBACK, OP_WRITE_FEEDBACK, "----s"},
    {DXOP_FEEDBACK_BIAS, OP_WRITE_FEEDBACK, "s---s"},
    {DXOP_FEEDBACK_LEVEL, OP_WRITE_FEEDBACK, "-s---"},
    {DXOP_FEEDBACK_GRAD, OP_WRITE_FEEDBACK, "--ggs"},
};

enum { COORDINATE = 2, OFFSET = COORDINATE + CHANNELS };

static bool upgrade_sampling(const Use *use, Op op, const char *forms) {
    DxilReader *reader = use->reader;
    bool is_feedback = op == OP_WRITE_FEEDBACK, compares = *forms == 's';
    LLVMValueRef operands[MOST_OPERANDS] = {use->handle, handle_operand(reader, 1)};
    unsigned count = 2, next = is_feedback ? OFFSET + 1 : OFFSET + 3;
    if (is_feedback)
        operands[count++] = handle_operand(reader, 2);
    operands[count++] = vector_operand(reader, COORDINATE + is_feedback, use->coordinates);
    if (!is_feedback)
        operands[count++] = offsets_at(use, OFFSET, 3);
    for (; *forms; forms++) {
        bool is_clamp = !forms[1] && op != OP_SAMPLE_LEVEL;
        operands[count++] = *forms == '-'   ? NULL
                            : *forms == '0' ? const_float(use->module->f32, 0)
                            : is_clamp ? optional_operand(reader, next)
                                       : vector_operand(reader, next, *forms == 'g' ? use->dimensions : 1);
        next += *forms == 'g' ? 3 : *forms == 's';
    }
    if (is_feedback)
        return build_op_array(use->module, op, NULL, operands, count);
    return build_load(use, op, compares ? 1 : used_channels(use), operands, count);
}

static bool upgrade_gather(const Use *use, DxOp op) {
    enum { CHANNEL = OFFSET + 2, COMPARAND };
    DxilReader *reader = use->reader;
    LLVMValueRef operands[] = {
        use->handle,
        handle_operand(reader, 1),
        vector_operand(reader, COORDINATE, use->coordinates),
        offsets_at(use, OFFSET, 2),
        op == DXOP_GATHER_CMP ? dxil_operand(reader, COMPARAND) : NULL,
        op == DXOP_GATHER_RAW ? NULL : const_i32(use->module, constant_operand(reader, CHANNEL))};
    return op == DXOP_GATHER_RAW ? build_load(use, OP_GATHER_RAW, CHANNELS, operands, 4)
                                 : build_load(use, OP_GATHER, CHANNELS, operands, COUNT_OF(operands));
}

static bool upgrade_texture_access(const Use *use, DxOp op) {
    enum { LOAD_OFFSET = 5, LOD_IS_CLAMPED = 5, STORED_SAMPLE = 9 };
    DxilReader *reader = use->reader;
    Module *module = use->module;
    for (size_t i = 0; i < COUNT_OF(samplings); i++)
        if (samplings[i].dxil == op)
            return upgrade_sampling(use, samplings[i].op, samplings[i].operands);
    switch (op) {
    case DXOP_GATHER:
    case DXOP_GATHER_CMP:
    case DXOP_GATHER_RAW: return upgrade_gather(use, op);
    case DXOP_BUFFER_LOAD:
        return build_load(use, OP_TEXTURE_LOAD, used_channels(use),
                          VALUE_LIST(use->handle, dxil_operand(reader, 1), NULL, NULL));
    case DXOP_TEXTURE_LOAD:
        return build_load(use, OP_TEXTURE_LOAD, used_channels(use),
                          VALUE_LIST(use->handle, vector_operand(reader, 2, use->coordinates),
                                     optional_operand(reader, 1), offsets_at(use, LOAD_OFFSET, 3)));
    case DXOP_BUFFER_STORE: return use->resource->type && store_texel(use, 3, NULL);
    case DXOP_TEXTURE_STORE: return use->resource->type && store_texel(use, 4, NULL);
    case DXOP_TEXTURE_STORE_SAMPLE:
        return use->resource->type && store_texel(use, 4, dxil_operand(reader, STORED_SAMPLE));
    case DXOP_CALCULATE_LOD:
        return replace_call(reader, build_op(module, OP_TEXTURE_LOD, module->f32, use->handle,
                                             handle_operand(reader, 1),
                                             vector_operand(reader, COORDINATE, use->dimensions),
                                             const_i32(module, constant_operand(reader, LOD_IS_CLAMPED))));
    default: return false;
    }
}

static bool upgrade_buffer_access(const Use *use, DxOp op) {
    Module *module = use->module;
    switch (op) {
    case DXOP_CBUFFER_LOAD: return load_row(use);
    case DXOP_BUFFER_LOAD:
    case DXOP_RAW_LOAD:
        return build_load(use, OP_RAW_LOAD, used_channels(use),
                          VALUE_LIST(use->handle, index_at(use, 1), offset_at(use, 1)));
    case DXOP_BUFFER_STORE:
    case DXOP_RAW_STORE: return store_raw(use);
    case DXOP_UPDATE_COUNTER:
        return replace_call(
            use->reader, build_op(module, OP_BUFFER_COUNT, module->i32, use->handle,
                                  const_i32(module, constant_operand(use->reader, 1) == 1 ? 1 : UINT32_MAX)));
    default: return false;
    }
}

static bool upgrade_sample_position(DxilReader *reader, LLVMValueRef texture) {
    replace_members(reader, 0,
                    build_op(reader->module, OP_SAMPLE_POSITION, vector_of(reader->module->f32, 2), texture,
                             dxil_operand(reader, texture != NULL)));
    return true;
}

bool upgrade_resource_op(DxilReader *reader, DxOp op) {
    if (op == DXOP_TARGET_SAMPLE_POSITION)
        return upgrade_sample_position(reader, NULL);
    Use use = {reader, reader->module, dxop_info(op)->types[1] == 'H' ? handle_operand(reader, 0) : NULL};
    use.resource = use.handle && op_of(use.module, use.handle) == OP_PASSED_HANDLE
                       ? &use.module->interface.resources.items[op_constant(use.handle, HANDLE_RESOURCE)]
                       : handle_resource(use.module, use.handle);
    if (!use.resource)
        return false;
    use.dimensions = texture_dimensions(use.resource->shape);
    use.coordinates = use.dimensions + use.resource->is_arrayed;
    switch (op) {
    case DXOP_ATOMIC:
    case DXOP_COMPARE_EXCHANGE: return upgrade_atomic(&use, op == DXOP_COMPARE_EXCHANGE);
    case DXOP_GET_DIMENSIONS: return upgrade_dimensions(&use);
    case DXOP_SAMPLE_POSITION: return upgrade_sample_position(reader, use.handle);
    default:
        return use.resource->kind == RESOURCE_TEXTURE || use.resource->kind == RESOURCE_FEEDBACK_TEXTURE
                   ? upgrade_texture_access(&use, op)
                   : upgrade_buffer_access(&use, op);
    }
}
