// Lowers texture operations to library code, for targets with no texture hardware to call on.
//
//     before:  %texel = kiln.texture_load(%image, %at)
//     after:   %words = call @kiln_texture_load(%descriptor, %at, 0)
#include "ir/builtins/software_textures.h"

#include "ir/back_end/texel_words.h"
#include "ir/builtins/library.h"
#include "ir/descriptors.h"
#include "ir/guard.h"
#include "ir/kernel_signature.h"
#include "ir/passes/memory/buffers_to_pointers.h"

enum { LAYER = 3 };

typedef struct Access {
    Module *module;
    Library *library;
    LLVMValueRef call, descriptor;
    const Resource *texture;
} Access;

static LLVMValueRef operand_or(const Access *access, unsigned index, LLVMValueRef absent) {
    return op_operand(access->call, index) ? op_operand(access->call, index) : absent;
}

static LLVMValueRef padded_operand(const Access *access, unsigned index, LLVMTypeRef component) {
    return pad_to_four(access->module, op_operand(access->call, index), component);
}

// As (x, y, z, layer).
static LLVMValueRef place_operand(const Access *access, unsigned index, LLVMTypeRef component) {
    Module *module = access->module;
    LLVMValueRef coordinate = op_operand(access->call, index);
    unsigned axes = texture_dimensions(access->texture->shape);
    if (!access->texture->is_arrayed)
        return pad_to_four(module, coordinate, component);
    return LLVMBuildInsertElement(module->builder,
                                  pad_to_four(module, build_slice(module, coordinate, 0, axes), component),
                                  build_component(module, coordinate, axes), const_i32(module, LAYER), "");
}

static LLVMValueRef lower_load(const Access *access) {
    Module *module = access->module;
    LLVMValueRef place =
        build_binary(module, LLVMAdd, place_operand(access, TEXTURE_LOAD_COORDINATE, module->i32),
                     padded_operand(access, TEXTURE_LOAD_OFFSET, module->i32));
    LLVMValueRef words = library_call(module, access->library, "kiln_texture_load", access->descriptor, place,
                                      operand_or(access, TEXTURE_LOAD_LEVEL, const_i32(module, 0)));
    return texel_from_words(module, words, NULL, LLVMTypeOf(access->call));
}

static LLVMValueRef lower_store(const Access *access) {
    Module *module = access->module;
    LLVMValueRef words = texel_to_words(module, op_operand(access->call, STORE_VALUE),
                                        scalar_is_signed(access->texture->type->scalar));
    library_call(module, access->library, "kiln_texture_store", access->descriptor,
                 place_operand(access, TEXTURE_STORE_COORDINATE, module->i32),
                 operand_or(access, TEXTURE_STORE_LEVEL, const_i32(module, 0)), words);
    return NULL;
}

static LLVMValueRef lower_atomic(const Access *access) {
    Module *module = access->module;
    LLVMValueRef call = access->call;
    LLVMValueRef offset =
        library_call(module, access->library, "kiln_texel_offset", access->descriptor,
                     place_operand(access, TEXTURE_ATOMIC_COORDINATE, module->i32), const_i32(module, 0));
    Guard guard = begin_guard(module, call, LLVMBuildIsNotNull(module->builder, offset, ""));
    LLVMValueRef old =
        build_memory_atomic(module, (Atomic)op_constant(call, ATOMIC_OPERATION),
                            build_byte_offset(module, access->descriptor, offset),
                            op_operand(call, ATOMIC_VALUE), op_operand(call, ATOMIC_COMPARAND));
    return end_guard(module, &guard, old, NULL);
}

static LLVMValueRef lower_size(const Access *access) {
    Module *module = access->module;
    LLVMValueRef size = library_call(module, access->library, "kiln_texture_size", access->descriptor,
                                     operand_or(access, TEXTURE_SIZE_LEVEL, const_i32(module, 0)));
    LLVMValueRef components[LAYER + 1];
    unsigned count = component_count(LLVMTypeOf(access->call));
    for (unsigned i = 0; i < count; i++)
        components[i] = build_component(module, size, i);
    if (access->texture->is_arrayed)
        components[count - 1] =
            build_binary(module, LLVMUDiv, build_component(module, size, LAYER),
                         const_i32(module, access->texture->shape == SHAPE_CUBE ? CUBE_FACES : 1));
    return build_vector(module, components, count);
}

static LLVMValueRef lower_levels(const Access *access) {
    return build_field_load(access->module, access->module->i32, access->descriptor,
                            offsetof(KilnTextureDescriptor, levels));
}

static uint32_t shape_form(TextureShape shape) {
    return shape == SHAPE_CUBE ? FORM_IS_CUBE | 2 : texture_dimensions(shape);
}

static LLVMValueRef sampling_form(const Access *access) {
    return const_i32(access->module, shape_form(access->texture->shape) |
                                         (op_operand(access->call, SAMPLING_COMPARE) ? FORM_COMPARES : 0));
}

// The sampling operations begin alike: texture, sampler, coordinate, offset, compare.
static LLVMValueRef call_sampler(const Access *access, const char *function, const LLVMValueRef *rest,
                                 unsigned rest_count) {
    enum { SHARED_OPERANDS = 6, MOST_OPERANDS = 8 };
    Module *module = access->module;
    LLVMValueRef operands[MOST_OPERANDS] = {
        access->descriptor,
        build_descriptor_address(module, op_operand(access->call, SAMPLING_SAMPLER),
                                 sizeof(KilnSamplerDescriptor)),
        place_operand(access, SAMPLING_COORDINATE, module->f32),
        padded_operand(access, SAMPLING_OFFSET, module->i32),
        sampling_form(access),
        operand_or(access, SAMPLING_COMPARE, const_float(module->f32, 0)),
    };
    for (unsigned i = 0; i < rest_count; i++)
        operands[SHARED_OPERANDS + i] = rest[i];
    LLVMValueRef words =
        library_call_array(module, access->library, function, operands, SHARED_OPERANDS + rest_count);
    return texel_from_words(module, words, NULL, LLVMTypeOf(access->call));
}

static LLVMValueRef lower_sample_level(const Access *access) {
    return call_sampler(
        access, "kiln_texture_sample",
        VALUE_LIST(op_operand(access->call, SAMPLING_LOD), const_float(access->module->f32, 0)));
}

static LLVMValueRef level_of_steps(const Access *access, LLVMValueRef ddx, LLVMValueRef ddy) {
    Module *module = access->module;
    return library_call(module, access->library, "kiln_texture_lod", access->descriptor,
                        pad_to_four(module, op_operand(access->call, SAMPLING_COORDINATE), module->f32),
                        pad_to_four(module, ddx, module->f32), pad_to_four(module, ddy, module->f32),
                        const_i32(module, shape_form(access->texture->shape)));
}

static LLVMValueRef implicit_level(const Access *access) {
    Module *module = access->module;
    LLVMValueRef at = build_slice(module, op_operand(access->call, SAMPLING_COORDINATE), 0,
                                  texture_dimensions(access->texture->shape));
    LLVMValueRef ddx = build_op(module, OP_DDX_COARSE, LLVMTypeOf(at), at);
    return level_of_steps(access, ddx, build_op(module, OP_DDY_COARSE, LLVMTypeOf(at), at));
}

static LLVMValueRef lower_sample_grad(const Access *access) {
    LLVMValueRef lod = level_of_steps(access, op_operand(access->call, SAMPLING_DDX),
                                      op_operand(access->call, SAMPLING_DDY));
    return call_sampler(
        access, "kiln_texture_sample",
        VALUE_LIST(lod, operand_or(access, SAMPLE_GRAD_MIN_LOD, const_float(access->module->f32, 0))));
}

static LLVMValueRef lower_sample(const Access *access) {
    LLVMValueRef zero = const_float(access->module->f32, 0);
    LLVMValueRef lod = build_binary(access->module, LLVMFAdd, implicit_level(access),
                                    operand_or(access, SAMPLING_BIAS, zero));
    return call_sampler(access, "kiln_texture_sample",
                        VALUE_LIST(lod, operand_or(access, SAMPLE_MIN_LOD, zero)));
}

static LLVMValueRef lower_lod(const Access *access) {
    Module *module = access->module;
    LLVMValueRef sampler = build_descriptor_address(module, op_operand(access->call, SAMPLING_SAMPLER),
                                                    sizeof(KilnSamplerDescriptor));
    return library_call(module, access->library, "kiln_sampled_lod", access->descriptor, sampler,
                        implicit_level(access), op_operand(access->call, TEXTURE_LOD_CLAMPED));
}

static LLVMValueRef lower_gather(const Access *access) {
    return call_sampler(access, "kiln_texture_gather",
                        VALUE_LIST(op_operand(access->call, SAMPLING_CHANNEL)));
}

static const struct {
    Op op;
    LLVMValueRef (*lower)(const Access *access);
} LOWERINGS[] = {
    {OP_TEXTURE_LOAD, lower_load},       {OP_TEXTURE_STORE, lower_store},
    {OP_TEXTURE_ATOMIC, lower_atomic},   {OP_TEXTURE_SIZE, lower_size},
    {OP_TEXTURE_LEVELS, lower_levels},   {OP_SAMPLE_LEVEL, lower_sample_level},
    {OP_SAMPLE_GRAD, lower_sample_grad}, {OP_GATHER, lower_gather},
    {OP_SAMPLE, lower_sample},           {OP_TEXTURE_LOD, lower_lod},
};

static void software_textures(Module *module) {
    Library library = {LIBRARY_TEXTURES};
    for (size_t i = 0; i < COUNT_OF(LOWERINGS); i++) {
        ValueVec calls = calls_to(module, LOWERINGS[i].op);
        vec_each(call, &calls) {
            LLVMValueRef handle = op_operand(*call, ACCESSED_HANDLE);
            position_before(module, *call);
            Access access = {module, &library, *call,
                             build_descriptor_address(module, handle, sizeof(KilnTextureDescriptor)),
                             handle_resource(module, handle)};
            if (access.texture->is_multisampled || access.texture->holds_sampler)
                report_error_at(module, *call,
                                "this target has no multisampled textures, and none combined with a sampler");
            replace_instruction(*call, LOWERINGS[i].lower(&access));
        }
    }
    library_link(module, &library);
}

const Pass software_textures_pass = {"software_textures", software_textures,
                                     FORM_KERNELS | FORM_DIRECT_HANDLES};
