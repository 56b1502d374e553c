// Sampling, loads, stores and queries of textures and typed buffers.
#include "targets/spirv/writer.h"

enum { TEXEL_CHANNELS = 4 };

// What may follow an image instruction's fixed operands. Each is NULL or 0 if it is absent.
typedef struct ImageOperands {
    LLVMValueRef bias, ddx, ddy, offset, min_lod;
    Id lod, sample;
    uint32_t coherence; // what a read or a write of a coherent image does in the Vulkan memory model
    PointerRules rules;
} ImageOperands;

static const Resource *texture_of(Writer *writer, LLVMValueRef call) {
    return handle_resource(writer->module, op_operand(call, ACCESSED_HANDLE));
}

static Id load_image(Writer *writer, LLVMValueRef call) {
    LLVMValueRef handle = op_operand(call, ACCESSED_HANDLE);
    const Resource *texture = texture_of(writer, call);
    Id descriptor = load_descriptor(writer, handle);
    return is_combined(texture)
               ? mark_nonuniform(writer, handle,
                                 emit(writer, SpvOpImage, image_type(writer, texture), descriptor))
               : descriptor;
}

static Id load_sampled_image(Writer *writer, LLVMValueRef call) {
    LLVMValueRef handle = op_operand(call, ACCESSED_HANDLE), sampler = op_operand(call, SAMPLING_SAMPLER);
    const Resource *texture = texture_of(writer, call);
    if (texture->holds_sampler ||
        (is_combined(texture) && handle_resource(writer->module, sampler)->is_combined_sampler))
        return load_descriptor(writer, handle);
    Id type = shared_global(&writer->binary, SpvOpTypeSampledImage, 0, WORDS(image_type(writer, texture)));
    Id image = load_image(writer, call),
       joined = emit(writer, SpvOpSampledImage, type, image, load_descriptor(writer, sampler));
    return mark_nonuniform(writer, is_nonuniform(writer, handle) ? handle : sampler, joined);
}

static void add_operand(Writer *writer, WordVec *words, uint32_t mask_at, SpvImageOperandsMask bit, Id id) {
    words->items[mask_at] |= bit;
    vec_push(writer->module->arena, words, id);
}

// Vulkan compares a constant offset with its limits by its type, and -1 is past them if that is unsigned.
static Id signed_offset(Writer *writer, LLVMValueRef offset) {
    Binary *binary = &writer->binary;
    Id type = integer_type(binary, 32, true), components[TEXEL_CHANNELS];
    unsigned count = component_count(LLVMTypeOf(offset));
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef number = LLVMIsAConstantInt(count > 1 ? LLVMGetAggregateElement(offset, i) : offset);
        components[i] = shared_global(binary, SpvOpConstant, type,
                                      WORDS(number ? (uint32_t)LLVMConstIntGetSExtValue(number) : 0));
    }
    return count == 1 ? components[0]
                      : shared_global(binary, SpvOpConstantComposite, vector_type(binary, type, count),
                                      (Words){components, count});
}

static WordVec image_words(Writer *writer, Words fixed, ImageOperands operands) {
    WordVec words = {0};
    for (size_t i = 0; i < fixed.count; i++)
        if (fixed.items[i])
            vec_push(writer->module->arena, &words, fixed.items[i]);
    uint32_t mask_at = words.count;
    vec_push(writer->module->arena, &words, SpvImageOperandsMaskNone);
    if (operands.bias)
        add_operand(writer, &words, mask_at, SpvImageOperandsBiasMask, value_id(writer, operands.bias));
    if (operands.lod)
        add_operand(writer, &words, mask_at, SpvImageOperandsLodMask, operands.lod);
    if (operands.ddx) {
        add_operand(writer, &words, mask_at, SpvImageOperandsGradMask, value_id(writer, operands.ddx));
        add_operand(writer, &words, mask_at, SpvImageOperandsGradMask, value_id(writer, operands.ddy));
    }
    if (operands.offset && !LLVMIsNull(operands.offset)) {
        bool is_constant = LLVMIsConstant(operands.offset);
        if (!is_constant)
            need_capability(&writer->binary, SpvCapabilityImageGatherExtended);
        add_operand(writer, &words, mask_at,
                    is_constant ? SpvImageOperandsConstOffsetMask : SpvImageOperandsOffsetMask,
                    is_constant ? signed_offset(writer, operands.offset) : value_id(writer, operands.offset));
    }
    if (operands.sample)
        add_operand(writer, &words, mask_at, SpvImageOperandsSampleMask, operands.sample);
    if (operands.min_lod) {
        need_capability(&writer->binary, SpvCapabilityMinLod);
        add_operand(writer, &words, mask_at, SpvImageOperandsMinLodMask, value_id(writer, operands.min_lod));
    }
    if (operands.rules.is_shared && writer->has_memory_model) {
        words.items[mask_at] |= SpvImageOperandsNonPrivateTexelMask;
        if (operands.rules.coherent_in)
            add_operand(writer, &words, mask_at, operands.coherence,
                        number_id(writer, operands.rules.coherent_in));
    }
    words.count -= words.items[mask_at] == SpvImageOperandsMaskNone;
    return words;
}

// Between a texel as Vulkan has it and a value of the declared width.
static Id convert_texel(Writer *writer, Id texel, Scalar declared, Id from, Id to, bool changes_width) {
    if (!changes_width)
        return retype(writer, texel, from, to);
    return emit(writer,
                scalar_is_float(declared)    ? SpvOpFConvert
                : scalar_is_signed(declared) ? SpvOpSConvert
                                             : SpvOpUConvert,
                to, texel);
}

static SpvOp sparse_form(SpvOp op) {
    switch (op) {
    case SpvOpImageFetch: return SpvOpImageSparseFetch;
    case SpvOpImageGather: return SpvOpImageSparseGather;
    case SpvOpImageDrefGather: return SpvOpImageSparseDrefGather;
    case SpvOpImageRead: return SpvOpImageSparseRead;
    default: return op - SpvOpImageSampleImplicitLod + SpvOpImageSparseSampleImplicitLod;
    }
}

static Id read_texel(Writer *writer, LLVMValueRef call, SpvOp op, unsigned channels, Words fixed,
                     ImageOperands operands) {
    Binary *binary = &writer->binary;
    Scalar sampled = sampled_scalar(texture_of(writer, call));
    bool has_status = LLVMGetTypeKind(LLVMTypeOf(call)) == LLVMStructTypeKind;
    LLVMTypeRef wanted = has_status ? LLVMStructGetTypeAtIndex(LLVMTypeOf(call), 0) : LLVMTypeOf(call);
    Id scalar = scalar_type(binary, sampled), texel_type = vector_type(binary, scalar, channels), status = 0,
       texel;
    WordVec words = image_words(writer, fixed, operands);
    if (has_status) {
        need_capability(binary, SpvCapabilitySparseResidency);
        Id pair = write_result(
            binary, SECTION_CODE, sparse_form(op),
            shared_global(binary, SpvOpTypeStruct, 0, WORDS(uint_type(binary), texel_type)), WORDS_OF(words));
        status = emit(writer, SpvOpCompositeExtract, uint_type(binary), pair, 0);
        texel = emit(writer, SpvOpCompositeExtract, texel_type, pair, 1);
    } else {
        texel = write_result(binary, SECTION_CODE, op, texel_type, WORDS_OF(words));
    }
    unsigned count = component_count(wanted);
    texel = convert_texel(writer, resize_vector(writer, texel, scalar, channels, count), sampled,
                          vector_type(binary, scalar, count), type_id(writer, wanted),
                          component_bits(wanted) != scalar_size(sampled) * 8);
    return has_status ? emit(writer, SpvOpCompositeConstruct, result_type(writer, call), texel, status)
                      : texel;
}

static Id write_sample(Writer *writer, Op op, LLVMValueRef call) {
    ImageOperands operands = {.offset = op_operand(call, SAMPLING_OFFSET)};
    Id compare = op_operand(call, SAMPLING_COMPARE) ? operand_id(writer, call, SAMPLING_COMPARE) : 0,
       coordinate = operand_id(writer, call, SAMPLING_COORDINATE);
    if (op == OP_GATHER) {
        if (compare && op_constant(call, SAMPLING_CHANNEL))
            return refuse(writer, "a comparing gather of any channel but red");
        Id last = compare ? compare : operand_id(writer, call, SAMPLING_CHANNEL);
        return read_texel(writer, call, compare ? SpvOpImageDrefGather : SpvOpImageGather, TEXEL_CHANNELS,
                          WORDS(load_sampled_image(writer, call), coordinate, last), operands);
    }
    if (operands.offset && !LLVMIsConstant(operands.offset))
        return refuse(writer, "sampling with an offset that is not constant");
    SpvOp instruction = compare ? SpvOpImageSampleDrefExplicitLod : SpvOpImageSampleExplicitLod;
    if (op == OP_SAMPLE_LEVEL) {
        operands.lod = operand_id(writer, call, SAMPLING_LOD);
    } else if (op == OP_SAMPLE_GRAD) {
        operands.ddx = op_operand(call, SAMPLING_DDX);
        operands.ddy = op_operand(call, SAMPLING_DDY);
        operands.min_lod = op_operand(call, SAMPLE_GRAD_MIN_LOD);
    } else {
        operands.bias = op_operand(call, SAMPLING_BIAS);
        operands.min_lod = op_operand(call, SAMPLE_MIN_LOD);
        instruction = compare ? SpvOpImageSampleDrefImplicitLod : SpvOpImageSampleImplicitLod;
        writer->uses_derivatives = true;
    }
    return read_texel(writer, call, instruction, compare ? 1 : TEXEL_CHANNELS,
                      WORDS(load_sampled_image(writer, call), coordinate, compare), operands);
}

static Id write_load(Writer *writer, LLVMValueRef call) {
    const Resource *texture = texture_of(writer, call);
    bool is_storage = texture->is_writable || texture->shape == SHAPE_SUBPASS;
    LLVMValueRef place = op_operand(call, TEXTURE_LOAD_COORDINATE),
                 offset = op_operand(call, TEXTURE_LOAD_OFFSET);
    Id coordinate = value_id(writer, place ? place : LLVMConstNull(LLVMVectorType(writer->module->i32, 2)));
    if (offset && !LLVMIsNull(offset)) {
        Id moved = resize_vector(writer, value_id(writer, offset), uint_type(&writer->binary),
                                 component_count(LLVMTypeOf(offset)), component_count(LLVMTypeOf(place)));
        coordinate = emit(writer, SpvOpIAdd, result_type(writer, place), coordinate, moved);
    }
    ImageOperands operands = {.coherence = SpvImageOperandsMakeTexelVisibleMask, rules_of_resource(texture)};
    Id level = op_operand(call, TEXTURE_LOAD_LEVEL) ? operand_id(writer, call, TEXTURE_LOAD_LEVEL)
                                                    : number_id(writer, 0);
    if (texture->is_multisampled)
        operands.sample = level;
    else if (!is_storage && texture->shape != SHAPE_BUFFER)
        operands.lod = level;
    if (texture->is_writable && image_format(writer, texture) == SpvImageFormatUnknown)
        need_capability(&writer->binary, SpvCapabilityStorageImageReadWithoutFormat);
    return read_texel(writer, call, is_storage ? SpvOpImageRead : SpvOpImageFetch, TEXEL_CHANNELS,
                      WORDS(load_image(writer, call), coordinate), operands);
}

static Id write_store(Writer *writer, LLVMValueRef call) {
    Binary *binary = &writer->binary;
    const Resource *texture = texture_of(writer, call);
    Scalar sampled = sampled_scalar(texture);
    LLVMTypeRef type = LLVMTypeOf(op_operand(call, STORE_VALUE));
    Id scalar = scalar_type(binary, sampled);
    Id texel = convert_texel(writer, operand_id(writer, call, STORE_VALUE), sampled, type_id(writer, type),
                             vector_type(binary, scalar, component_count(type)),
                             component_bits(type) != scalar_size(sampled) * 8);
    if (image_format(writer, texture) ==
        SpvImageFormatUnknown) { // the image may have more channels than were declared
        need_capability(binary, SpvCapabilityStorageImageWriteWithoutFormat);
        texel = resize_vector(writer, texel, scalar, component_count(type), TEXEL_CHANNELS);
    }
    ImageOperands operands = {.coherence = SpvImageOperandsMakeTexelAvailableMask,
                              rules_of_resource(texture)};
    if (texture->is_multisampled)
        operands.sample = op_operand(call, TEXTURE_STORE_LEVEL)
                              ? operand_id(writer, call, TEXTURE_STORE_LEVEL)
                              : number_id(writer, 0);
    Id coordinate = operand_id(writer, call, TEXTURE_STORE_COORDINATE);
    WordVec words = image_words(writer, WORDS(load_image(writer, call), coordinate, texel), operands);
    write_words(binary, SECTION_CODE, SpvOpImageWrite, WORDS_OF(words));
    return 0;
}

static Id write_atomic(Writer *writer, LLVMValueRef call) {
    LLVMValueRef handle = op_operand(call, ACCESSED_HANDLE);
    Scalar sampled = sampled_scalar(texture_of(writer, call));
    if (scalar_is_float(sampled) && op_constant(call, ATOMIC_OPERATION) != ATOMIC_EXCHANGE)
        return refuse(writer, "a comparing atomic on a float texture");
    Id type = pointer_type(&writer->binary, SpvStorageClassImage, scalar_type(&writer->binary, sampled)),
       image = descriptor_pointer(writer, handle);
    Id pointer = emit(writer, SpvOpImageTexelPointer, type, image,
                      operand_id(writer, call, TEXTURE_ATOMIC_COORDINATE), number_id(writer, 0));
    return emit_atomic(writer, call, mark_nonuniform(writer, handle, pointer), sampled);
}

static Id write_query(Writer *writer, Op op, LLVMValueRef call) {
    const Resource *texture = texture_of(writer, call);
    bool has_levels = !texture->is_writable && !texture->is_multisampled && texture->shape != SHAPE_BUFFER;
    Id type = result_type(writer, call);
    if (op == OP_TEXTURE_LEVELS && !has_levels && !texture->is_multisampled)
        return number_id(writer, 1);
    need_capability(&writer->binary, SpvCapabilityImageQuery);
    if (op == OP_TEXTURE_LOD) {
        writer->uses_derivatives = true;
        Id coordinate =
            slice_id(writer, op_operand(call, SAMPLING_COORDINATE), texture_dimensions(texture->shape));
        Id levels = emit(writer, SpvOpImageQueryLod, vector_type(&writer->binary, type, 2),
                         load_sampled_image(writer, call), coordinate);
        return emit(writer, SpvOpCompositeExtract, type, levels,
                    op_constant(call, TEXTURE_LOD_CLAMPED) ? 0 : 1);
    }
    Id image = load_image(writer, call);
    if (op == OP_TEXTURE_LEVELS)
        return emit(writer, has_levels ? SpvOpImageQueryLevels : SpvOpImageQuerySamples, type, image);
    if (!has_levels)
        return emit(writer, SpvOpImageQuerySize, type, image);
    return emit(writer, SpvOpImageQuerySizeLod, type, image,
                op_operand(call, TEXTURE_SIZE_LEVEL) ? operand_id(writer, call, TEXTURE_SIZE_LEVEL)
                                                     : number_id(writer, 0));
}

Id write_texture_op(Writer *writer, Op op, LLVMValueRef call) {
    switch (op) {
    case OP_SAMPLE:
    case OP_SAMPLE_LEVEL:
    case OP_SAMPLE_GRAD:
    case OP_GATHER: return write_sample(writer, op, call);
    case OP_TEXTURE_LOAD: return write_load(writer, call);
    case OP_TEXTURE_STORE: return write_store(writer, call);
    case OP_TEXTURE_ATOMIC: return write_atomic(writer, call);
    case OP_TEXTURE_LOD:
    case OP_TEXTURE_SIZE:
    case OP_TEXTURE_LEVELS: return write_query(writer, op, call);
    case OP_IS_MAPPED:
        need_capability(&writer->binary, SpvCapabilitySparseResidency);
        return emit(writer, SpvOpImageSparseTexelsResident, result_type(writer, call),
                    operand_id(writer, call, 0));
    case OP_GATHER_RAW: return refuse(writer, "GatherRaw");
    case OP_WRITE_FEEDBACK: return refuse(writer, "sampler feedback");
    default: return refuse(writer, "a query of the render target's samples");
    }
}
