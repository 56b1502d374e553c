// Sampling, reading, writing and measuring images.
#include "frontends/spirv/stages.h"

enum { CUBE_FACES = 6, IMAGE_DIM = 3, IMAGE_ARRAYED = 5, LAST_GATHERED = 3 };

typedef struct Access {
    Reader *r;
    LLVMValueRef texture, sampler;
    const Resource *resource;
    const Type *image;
    uint32_t axes;
    bool is_sparse;
    LLVMValueRef coordinate, compare, bias, lod, ddx, ddy, offset, sample, min_lod;
    Value offsets;
    LLVMValueRef status; // of the last fetch
} Access;

static Access open_image(Reader *r, uint32_t position) {
    Value value = operand(r, position);
    bool is_sampled = value.type->kind == SpvOpTypeSampledImage && value.parts;
    Value image = is_sampled ? value.parts[0] : value;
    require(r, image.type->kind == SpvOpTypeImage);
    Access access = {r, image.llvm, is_sampled ? value.parts[1].llvm : NULL, resource_behind(r, image.llvm),
                     image.type};
    access.axes = texture_dimensions(access.resource->shape);
    return access;
}

static LLVMValueRef as_words(Reader *r, LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    return is_float_type(type) ? LLVMBuildFPCast(r->builder, value, same_shape(type, r->module->f32), "")
                               : resize(r, value, r->module->i32, true);
}

static LLVMValueRef first_components(Reader *r, LLVMValueRef value, uint32_t count) {
    require(r, count <= component_count(LLVMTypeOf(value)));
    return build_slice(r->module, value, 0, count);
}

static void read_coordinate(Access *access, uint32_t position) {
    Reader *r = access->r;
    access->coordinate =
        first_components(r, as_words(r, number(r, position)), access->axes + access->resource->is_arrayed);
}

static void read_image_operands(Access *access, uint32_t position) {
    Reader *r = access->r;
    uint32_t mask = position < word_count(r) ? word(r, position++) : 0;
    if (mask & SpvImageOperandsBiasMask)
        access->bias = as_words(r, number(r, position++));
    if (mask & SpvImageOperandsLodMask)
        access->lod = as_words(r, number(r, position++));
    if (mask & SpvImageOperandsGradMask) {
        access->ddx = as_words(r, number(r, position++));
        access->ddy = as_words(r, number(r, position++));
    }
    if (mask & (SpvImageOperandsConstOffsetMask | SpvImageOperandsOffsetMask))
        access->offset = as_words(r, number(r, position++));
    if (mask & SpvImageOperandsConstOffsetsMask)
        access->offsets = operand(r, position++);
    if (mask & SpvImageOperandsSampleMask)
        access->sample = as_words(r, number(r, position++));
    if (mask & SpvImageOperandsMinLodMask)
        access->min_lod = as_words(r, number(r, position));
    if (mask & SpvImageOperandsOffsetsMask)
        refuse_module(r, "the image operand Offsets is not supported");
}

static const Type *texel_type(const Access *access) {
    const Type *type = own_type(access->r);
    type = access->is_sparse ? part_type(access->r, type, 1) : type;
    require(access->r, type->llvm);
    return type;
}

static LLVMValueRef fetch(Access *access, Op op, uint32_t channels, const LLVMValueRef *operands,
                          unsigned count) {
    Module *module = access->r->module;
    LLVMTypeRef type = vector_of(component_type(texel_type(access)->llvm), channels);
    if (!access->is_sparse)
        return build_op_array(module, op, type, operands, count);
    LLVMTypeRef both = LLVMStructTypeInContext(module->context, (LLVMTypeRef[]){type, module->i32}, 2, false);
    LLVMValueRef result = build_op_array(module, op, both, operands, count);
    access->status = LLVMBuildExtractValue(module->builder, result, 1, "");
    return LLVMBuildExtractValue(module->builder, result, 0, "");
}

static bool give_texel(const Access *access, LLVMValueRef texel) {
    return access->is_sparse ? give_pair(access->r, access->status, texel) : give(access->r, texel);
}

// The channels that a format lacks are 0, 0, 0 and 1.
static LLVMValueRef with_channels(Reader *r, LLVMValueRef texel, uint32_t count) {
    LLVMTypeRef scalar = component_type(LLVMTypeOf(texel));
    LLVMValueRef channels[MOST_COMPONENTS];
    if (count == component_count(LLVMTypeOf(texel)))
        return texel;
    for (uint32_t i = 0; i < count; i++)
        channels[i] = i < component_count(LLVMTypeOf(texel)) ? build_component(r->module, texel, i)
                      : is_float_type(scalar)                ? const_float(scalar, i == MOST_COMPONENTS - 1)
                                                             : const_int(scalar, i == MOST_COMPONENTS - 1);
    return build_vector(r->module, channels, count);
}

static void take_comparison(Access *access) {
    Reader *r = access->r;
    Resource *sampler = resource_behind(r, access->sampler);
    access->compare = as_words(r, number(r, 5));
    sampler->is_comparison = sampler->kind == RESOURCE_SAMPLER;
}

static void project(Access *access) {
    Reader *r = access->r;
    LLVMValueRef whole = first_components(r, as_words(r, number(r, 4)), access->axes + 1);
    LLVMValueRef q = build_component(r->module, whole, access->axes);
    access->coordinate = BINARY(FDiv, access->coordinate, spread(r, q, LLVMTypeOf(access->coordinate)));
    if (access->compare)
        access->compare = BINARY(FDiv, access->compare, q);
}

static void note_implicit_level(Reader *r) {
    if (r->entry->stage != STAGE_PIXEL)
        need_model(r, 66, "an implicit level of detail outside a fragment shader");
}

static bool sample(Reader *r, bool is_sparse, bool compares, bool projects) {
    Access a = open_image(r, 3);
    a.is_sparse = is_sparse;
    read_coordinate(&a, 4);
    if (compares)
        take_comparison(&a);
    read_image_operands(&a, 5 + compares);
    if (projects)
        project(&a);
    if (compares && (a.bias || a.ddx))
        need_model(r, 68, "a comparison with a bias or gradients");
    if (compares && a.lod && !LLVMIsNull(a.lod))
        need_model(r, 67, "a comparison at a level other than 0");
    if (!scalar_is_float(a.resource->type->scalar) || (a.offset && !LLVMIsConstant(a.offset)))
        need_model(r, 67, "sampling integers, or with an offset that is no constant,");
    uint32_t channels = texel_type(&a)->count;
    if (a.lod)
        return give_texel(&a,
                          fetch(&a, OP_SAMPLE_LEVEL, channels,
                                VALUE_LIST(a.texture, a.sampler, a.coordinate, a.offset, a.compare, a.lod)));
    if (a.ddx)
        return give_texel(&a, fetch(&a, OP_SAMPLE_GRAD, channels,
                                    VALUE_LIST(a.texture, a.sampler, a.coordinate, a.offset, a.compare, a.ddx,
                                               a.ddy, a.min_lod)));
    note_implicit_level(r);
    return give_texel(
        &a, fetch(&a, OP_SAMPLE, channels,
                  VALUE_LIST(a.texture, a.sampler, a.coordinate, a.offset, a.compare, a.bias, a.min_lod)));
}

static LLVMValueRef gather_at(Access *a, LLVMValueRef offset) {
    Reader *r = a->r;
    return fetch(a, OP_GATHER, MOST_COMPONENTS,
                 VALUE_LIST(a->texture, a->sampler, a->coordinate, offset, a->compare,
                            WORD(a->compare ? 0 : constant_of(r, word(r, 5)))));
}

// With four offsets, each gives the texel at the least coordinates of its own footprint.
static bool gather(Reader *r, bool is_sparse, bool compares) {
    Access access = open_image(r, 3);
    access.is_sparse = is_sparse;
    read_coordinate(&access, 4);
    if (compares)
        take_comparison(&access);
    read_image_operands(&access, 6);
    if (!access.offsets.type)
        return give_texel(&access, gather_at(&access, access.offset));
    if (is_sparse)
        refuse_module(r, "a sparse gather with four offsets is not supported");
    LLVMValueRef texels[MOST_COMPONENTS];
    for (uint32_t i = 0; i < MOST_COMPONENTS; i++)
        texels[i] = build_component(
            r->module, gather_at(&access, as_words(r, index_value(r, access.offsets, WORD(i)).llvm)),
            LAST_GATHERED);
    return give(r, build_vector(r->module, texels, MOST_COMPONENTS));
}

// Only a constant offset from -8 to 7 can be an operand, and a sum means the same.
static void add_offset(Access *access) {
    Reader *r = access->r;
    uint32_t count = component_count(LLVMTypeOf(access->coordinate));
    LLVMValueRef steps[MOST_COMPONENTS];
    if (!access->offset)
        return;
    for (uint32_t i = 0; i < count; i++)
        steps[i] = i < access->axes ? build_component(r->module, access->offset, i) : WORD(0);
    access->coordinate = BINARY(Add, access->coordinate, build_vector(r->module, steps, count));
}

static LLVMValueRef level_operand(const Access *access) {
    Reader *r = access->r;
    const Resource *texture = access->resource;
    if (texture->is_multisampled)
        return access->sample;
    if (texture->is_writable || texture->shape == SHAPE_BUFFER || texture->shape == SHAPE_SUBPASS)
        return NULL;
    return access->lod ? access->lod : WORD(0);
}

static bool load_texel(Reader *r, bool is_sparse) {
    Access access = open_image(r, 3);
    access.is_sparse = is_sparse;
    read_image_operands(&access, 5);
    if (access.image->words[IMAGE_DIM] != SpvDimSubpassData) {
        read_coordinate(&access, 4);
        add_offset(&access);
    } else if (access.resource->shape != SHAPE_SUBPASS) {
        access.coordinate = build_intrinsic(r->module, "llvm.fptosi.sat", vector_of(r->module->i32, 2),
                                            first_components(r, pixel_position(r), 2));
    }
    uint32_t wanted = texel_type(&access)->count, held = access.resource->type->columns;
    LLVMValueRef texel = fetch(&access, OP_TEXTURE_LOAD, wanted < held ? wanted : held,
                               VALUE_LIST(access.texture, access.coordinate, level_operand(&access), NULL));
    return give_texel(&access, with_channels(r, texel, wanted));
}

static bool store_texel(Reader *r) {
    Access access = open_image(r, 1);
    note_side_effect(r);
    read_coordinate(&access, 2);
    read_image_operands(&access, 4);
    add_offset(&access);
    return build_op(r->module, OP_TEXTURE_STORE, NULL, access.texture,
                    with_channels(r, number(r, 3), access.resource->type->columns), access.coordinate,
                    level_operand(&access));
}

static bool give_integers(Reader *r, LLVMValueRef value) {
    return give(r, resize(r, value, component_type(own_type(r)->llvm), false));
}

static bool query_size(Reader *r) {
    Module *module = r->module;
    Access access = open_image(r, 3);
    const Resource *texture = access.resource;
    access.lod = opcode(r) == SpvOpImageQuerySizeLod ? as_words(r, number(r, 4)) : NULL;
    uint32_t count = access.axes - (texture->shape == SHAPE_CUBE) + texture->is_arrayed;
    LLVMValueRef size = build_op(module, OP_TEXTURE_SIZE, vector_of(module->i32, count), access.texture,
                                 level_operand(&access));
    if (access.image->words[IMAGE_DIM] == SpvDimCube && texture->shape != SHAPE_CUBE) // its layers are faces
        size = access.image->words[IMAGE_ARRAYED]
                   ? BINARY(UDiv, size, LLVMConstVector(VALUE_LIST(WORD(1), WORD(1), WORD(CUBE_FACES))))
                   : first_components(r, size, 2);
    return give_integers(r, size);
}

static bool query_level(Reader *r) {
    Module *module = r->module;
    Access access = open_image(r, 3);
    LLVMValueRef direction = first_components(r, as_words(r, number(r, 4)), access.axes), levels[2];
    note_implicit_level(r);
    for (uint32_t i = 0; i < 2; i++)
        levels[i] = build_op(module, OP_TEXTURE_LOD, module->f32, access.texture, access.sampler, direction,
                             WORD(!i));
    return give(r, LLVMBuildFPCast(r->builder, build_vector(module, levels, 2), own_type(r)->llvm, ""));
}

static bool point_at_texel(Reader *r) {
    Place image = pointer(r, 3);
    require(r, image.kind == PLACE_DESCRIPTOR && image.type->kind == SpvOpTypeImage);
    LLVMValueRef handle = open_descriptor(r, image).llvm;
    Resource *texture = resource_behind(r, handle);
    if (texture->is_multisampled || texture->type->columns != 1)
        refuse_module(r, "an atomic operation needs an image whose format has one channel, and one sample");
    Access access = {r, .resource = texture, .axes = texture_dimensions(texture->shape)};
    read_coordinate(&access, 4);
    define_pointer(r, r->at, (Place){PLACE_TEXEL, own_type(r)->element, handle, access.coordinate});
    return true;
}

bool read_image_operation(Reader *r) {
    Module *module = r->module;
    switch (opcode(r)) {
    case SpvOpSampledImage: {
        const Value parts[] = {operand(r, 3), operand(r, 4)};
        return give_value(r, (Value){.parts = arena_copy(r->arena, parts, sizeof parts)});
    }
    case SpvOpImage: return give(r, open_image(r, 3).texture);
    case SpvOpImageTexelPointer: return point_at_texel(r);
    case SpvOpImageSampleImplicitLod:
    case SpvOpImageSampleExplicitLod: return sample(r, false, false, false);
    case SpvOpImageSampleDrefImplicitLod:
    case SpvOpImageSampleDrefExplicitLod: return sample(r, false, true, false);
    case SpvOpImageSampleProjImplicitLod:
    case SpvOpImageSampleProjExplicitLod: return sample(r, false, false, true);
    case SpvOpImageSampleProjDrefImplicitLod:
    case SpvOpImageSampleProjDrefExplicitLod: return sample(r, false, true, true);
    case SpvOpImageSparseSampleImplicitLod:
    case SpvOpImageSparseSampleExplicitLod: return sample(r, true, false, false);
    case SpvOpImageSparseSampleDrefImplicitLod:
    case SpvOpImageSparseSampleDrefExplicitLod: return sample(r, true, true, false);
    case SpvOpImageGather: return gather(r, false, false);
    case SpvOpImageDrefGather: return gather(r, false, true);
    case SpvOpImageSparseGather: return gather(r, true, false);
    case SpvOpImageSparseDrefGather: return gather(r, true, true);
    case SpvOpImageFetch:
    case SpvOpImageRead: return load_texel(r, false);
    case SpvOpImageSparseFetch:
    case SpvOpImageSparseRead: return load_texel(r, true);
    case SpvOpImageWrite: return store_texel(r);
    case SpvOpImageSparseTexelsResident:
        return give(r, build_op(module, OP_IS_MAPPED, module->i1, number(r, 3)));
    case SpvOpImageQuerySize:
    case SpvOpImageQuerySizeLod: return query_size(r);
    case SpvOpImageQueryLevels:
    case SpvOpImageQuerySamples:
        return give_integers(r, build_op(module, OP_TEXTURE_LEVELS, module->i32, open_image(r, 3).texture));
    case SpvOpImageQueryLod: return query_level(r);
    default: return false;
    }
}
