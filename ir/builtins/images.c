// OpenCL's image functions. Addressing and filtering are done in code, over plain texel loads: the
// graphics APIs cannot sample integer images, nor take a sampler's coordinate mode at run time.
//
// settle_image_types
//     before:  read_imageui(image, at)
//     after:   the same, and the argument `image` has texels of uint4
#include "ir/builtins/lowering.h"

#include "ir/builtins/builtins.h"
#include "ir/kernel_signature.h"

#include <string.h>

enum { CHANNELS = 4, MAX_AXES = 3 };

// The components of what the supplement's kiln_image_taps returns. The weight is a float's bits.
enum { TAP_FIRST, TAP_SECOND, TAP_WEIGHT };

typedef struct Image {
    Resource *resource;
    LLVMValueRef handle;
    unsigned axes, coordinates; // the second counts the layer too
    LLVMValueRef size, border;  // where the code must test for the border; otherwise NULL
    LLVMValueRef sampler;       // the handle of one that filters in hardware, or NULL
} Image;

// A sampler's bits pass for Clang's sampler type through this call, as a constant sampler's do.
static const char SAMPLER_MAKER[] = "__translate_sampler_initializer";

static void add_image_resource(Module *module, EntryPoint *kernel, uint32_t index) {
    KernelArgument *argument = &kernel->arguments.items[index];
    argument->resource = module->interface.resources.count;
    Resource *resource =
        interface_add_resource(module->arena, &module->interface, argument->name, RESOURCE_TEXTURE);
    resource->location = argument->location;
    resource->type = argument->type;
    resource->shape = argument->shape;
    resource->is_arrayed = argument->is_arrayed;
    resource->is_writable = argument->is_writable;
    resource->kernel = (uint32_t)(kernel - module->interface.entries.items);
    resource->argument = index;
}

static void pass_samplers_as_bits(Module *module, EntryPoint *kernel) {
    uint32_t count = kernel->arguments.count;
    LLVMTypeRef *types = arena_array(module->arena, LLVMTypeRef, count);
    for (uint32_t i = 0; i < count; i++)
        types[i] = kernel->arguments.items[i].kind == ARGUMENT_SAMPLER
                       ? module->i32
                       : LLVMTypeOf(LLVMGetParam(kernel->function, i));
    LLVMValueRef old = change_kernel_parameters(module, kernel, types);
    position_at_start(module, kernel->function);
    for (uint32_t i = 0; i < count; i++) {
        if (kernel->arguments.items[i].kind != ARGUMENT_SAMPLER)
            continue;
        kernel->arguments.items[i].kind = ARGUMENT_VALUE;
        kernel->arguments.items[i].type_name = "sampler_t";
        LLVMValueRef maker = LLVMGetNamedFunction(module->llvm, SAMPLER_MAKER);
        if (!maker)
            maker =
                LLVMAddFunction(module->llvm, SAMPLER_MAKER,
                                LLVMFunctionType(LLVMTypeOf(LLVMGetParam(old, i)), &module->i32, 1, false));
        LLVMReplaceAllUsesWith(
            LLVMGetParam(old, i),
            build_direct_call(module, maker, VALUE_LIST(LLVMGetParam(kernel->function, i))));
    }
    LLVMDeleteFunction(old);
}

// Rebuilds a sampler as an i32, through any choices between samplers.
static LLVMValueRef sampler_bits(Module *module, Map *rebuilt, LLVMValueRef sampler) {
    LLVMValueRef bits = map_get(rebuilt, sampler);
    if (bits)
        return bits;
    if (called_function(sampler))
        return LLVMGetOperand(sampler, 0);
    if (LLVMIsASelectInst(sampler)) {
        LLVMValueRef if_true = sampler_bits(module, rebuilt, LLVMGetOperand(sampler, 1));
        LLVMValueRef if_false = sampler_bits(module, rebuilt, LLVMGetOperand(sampler, 2));
        position_before(module, sampler);
        return LLVMBuildSelect(module->builder, LLVMGetOperand(sampler, 0), if_true, if_false, "");
    }
    if (!LLVMIsAPHINode(sampler))
        return const_i32(module, 0);
    position_before(module, sampler);
    bits = LLVMBuildPhi(module->builder, module->i32, "");
    map_put(module->arena, rebuilt, sampler, bits);
    for (unsigned i = 0; i < LLVMCountIncoming(sampler); i++) {
        LLVMValueRef value = sampler_bits(module, rebuilt, LLVMGetIncomingValue(sampler, i));
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(sampler, i);
        LLVMAddIncoming(bits, &value, &from, 1);
    }
    return bits;
}

static bool is_sampler(LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    return LLVMGetTypeKind(type) == LLVMTargetExtTypeKind &&
           strcmp(LLVMGetTargetExtTypeName(type), "spirv.Sampler") == 0;
}

// Afterwards the image functions take an i32 where they took a sampler, and nothing else has the type.
static void replace_samplers(Module *module, LLVMValueRef function) {
    Map rebuilt = {0};
    ValueVec samplers = {0};
    each_instruction_in(instruction, function) {
        if (is_sampler(instruction))
            vec_push(module->arena, &samplers, instruction);
        else if (called_function(instruction) && LLVMGetNumArgOperands(instruction) > 1 &&
                 is_sampler(LLVMGetOperand(instruction, 1)))
            LLVMSetOperand(instruction, 1, sampler_bits(module, &rebuilt, LLVMGetOperand(instruction, 1)));
    }
    vec_each(sampler, &samplers)
        replace_instruction(*sampler, LLVMGetPoison(LLVMTypeOf(*sampler)));
}

// The border of an image without alpha is opaque, and Vulkan cannot ask for an image's channels.
static void add_opaque_image_words(Module *module, EntryPoint *kernel) {
    StringVec names = {0};
    uint32_t count = 0;
    vec_each(argument, &kernel->arguments)
        if (is_sampled_image(argument) && count++ % IMAGES_PER_WORD == 0) {
            const char *name = names.count ? arena_printf(module->arena, "opaque_images_%u", names.count + 1)
                                           : "opaque_images";
            vec_push(module->arena, &names, name);
        }
    add_launch_words(module, kernel, names, LAUNCH_OPAQUE_IMAGES);
}

void prepare_image_arguments(Module *module, EntryPoint *kernel) {
    bool has_samplers = false;
    for (uint32_t i = 0; i < kernel->arguments.count; i++) {
        const KernelArgument *argument = &kernel->arguments.items[i];
        has_samplers |= argument->kind == ARGUMENT_SAMPLER;
        if (argument->kind == ARGUMENT_IMAGE && argument->resource == UNSET)
            add_image_resource(module, kernel, i);
    }
    add_sampler_resources(module, kernel);
    if (module->target->lacks_image_borders)
        add_opaque_image_words(module, kernel);
    if (has_samplers)
        pass_samplers_as_bits(module, kernel);
    if (LLVMGetNamedFunction(module->llvm, SAMPLER_MAKER))
        replace_samplers(module, kernel->function);
}

static bool find_image(BuiltinCall *call, Image *image) {
    Module *module = call->module;
    LLVMValueRef parameter = call->arguments.items[0];
    EntryPoint *kernel = LLVMIsAArgument(parameter) ? entry_of(module, LLVMGetParamParent(parameter)) : NULL;
    for (uint32_t i = 0; kernel && i < kernel->arguments.count; i++) {
        uint32_t resource = kernel->arguments.items[i].resource;
        if (LLVMGetParam(kernel->function, i) != parameter || resource == UNSET)
            continue;
        *image = (Image){&module->interface.resources.items[resource], build_handle(module, resource, NULL)};
        image->axes = texture_dimensions(image->resource->shape);
        image->coordinates = image->axes + image->resource->is_arrayed;
        return true;
    }
    return false;
}

static LLVMValueRef refuse_image(BuiltinCall *call) {
    return refuse_builtin(call,
                          "needs an image that is one of the kernel's arguments, not a choice between them");
}

// An image's signature does not say what its texels are. The names of the functions that touch it do.
static Scalar scalar_of_suffix(const char *suffix) {
    return *suffix == 'i' ? SCALAR_I32 : *suffix == 'u' ? SCALAR_U32 : SCALAR_F32;
}

static void settle_image_types(Module *module) {
    static const char IMAGE[] = "_image";
    vec_each(kernel, &module->interface.entries)
        for (uint32_t i = 0; i < kernel->arguments.count; i++)
            each_use(use, LLVMGetParam(kernel->function, i)) {
                LLVMValueRef callee = kernel->arguments.items[i].kind == ARGUMENT_IMAGE
                                          ? called_function(LLVMGetUser(use))
                                          : NULL;
                const char *name = callee ? demangle_builtin(module->arena, name_of(callee)).base : "";
                if (strstr(name, IMAGE) && strncmp(name, "get_", strlen("get_")) != 0)
                    kernel->arguments.items[i].type = data_vector(
                        module->arena, scalar_of_suffix(strstr(name, IMAGE) + strlen(IMAGE)), CHANNELS);
            }
}

static LLVMTypeRef settle_texel_type(BuiltinCall *call, const Image *image) {
    Module *module = call->module;
    Scalar scalar = scalar_of_suffix(call->suffix);
    Resource *resource = image->resource;
    if (resource->is_used && resource->type->scalar != scalar && !module->target->has_pointers)
        refuse_builtin(
            call,
            "uses an image that is also used with another texel type, which this target does not allow");
    resource->is_used = true;
    resource->type = data_vector(module->arena, scalar, CHANNELS);
    module->interface.entries.items[resource->kernel].arguments.items[resource->argument].type =
        resource->type;
    return data_llvm_type(module, resource->type);
}

static LLVMValueRef level_zero(Module *module, const Image *image) {
    return image->resource->is_writable || image->resource->shape == SHAPE_BUFFER ? NULL
                                                                                  : const_i32(module, 0);
}

static LLVMValueRef image_size(Module *module, const Image *image) {
    return build_op(module, OP_TEXTURE_SIZE, vector_of(module->i32, image->coordinates), image->handle,
                    level_zero(module, image));
}

static LLVMValueRef load_texel(Module *module, const Image *image, LLVMTypeRef texel,
                               LLVMValueRef coordinate) {
    LLVMBuilderRef builder = module->builder;
    LLVMValueRef is_inside = NULL;
    for (unsigned axis = 0; image->border && axis < image->axes; axis++) {
        LLVMValueRef fits = LLVMBuildICmp(builder, LLVMIntULT, build_component(module, coordinate, axis),
                                          build_component(module, image->size, axis), "");
        is_inside = is_inside ? LLVMBuildAnd(builder, is_inside, fits, "") : fits;
    }
    if (is_inside)
        coordinate =
            LLVMBuildSelect(builder, is_inside, coordinate, LLVMConstNull(LLVMTypeOf(coordinate)), "");
    LLVMValueRef loaded =
        build_op(module, OP_TEXTURE_LOAD, texel, image->handle, coordinate, level_zero(module, image), NULL);
    return is_inside ? LLVMBuildSelect(builder, is_inside, loaded, image->border, "") : loaded;
}

// Elsewhere a load outside the image gives OpenCL's border. On Vulkan it is undefined.
static bool must_test_for_border(const Module *module, LLVMValueRef sampler) {
    return module->target->lacks_image_borders &&
           (!LLVMIsAConstantInt(sampler) ||
            (LLVMConstIntGetZExtValue(sampler) & SAMPLER_ADDRESS_MASK) == SAMPLER_CLAMP_TO_BORDER);
}

static LLVMValueRef build_border(Module *module, const Resource *image, LLVMTypeRef texel) {
    const EntryPoint *kernel = &module->interface.entries.items[image->kernel];
    uint32_t rank = 0;
    for (uint32_t i = 0; i < image->argument; i++)
        rank += is_sampled_image(&kernel->arguments.items[i]);
    const KernelArgument *word = find_launch_word(kernel, LAUNCH_OPAQUE_IMAGES, rank / IMAGES_PER_WORD);
    if (!word)
        return LLVMConstNull(texel);
    LLVMValueRef bits = LLVMGetParam(kernel->function, word - kernel->arguments.items);
    LLVMValueRef alpha = build_binary(
        module, LLVMAnd, build_binary(module, LLVMLShr, bits, const_i32(module, rank % IMAGES_PER_WORD)),
        const_i32(module, 1));
    if (is_float_type(texel))
        alpha = LLVMBuildUIToFP(module->builder, alpha, module->f32, "");
    return LLVMBuildInsertElement(module->builder, LLVMConstNull(texel), alpha,
                                  const_i32(module, CHANNELS - 1), "");
}

// Blends the texels at both taps of each of the first `axis` axes. `place` holds the later axes' choices.
static LLVMValueRef blend_taps(Module *module, const Image *image, LLVMTypeRef texel,
                               const LLVMValueRef *taps, LLVMValueRef *place, unsigned axis) {
    if (axis-- == 0)
        return load_texel(module, image, texel, build_vector(module, place, image->coordinates));
    LLVMValueRef weight =
        LLVMBuildBitCast(module->builder, build_component(module, taps[axis], TAP_WEIGHT), module->f32, "");
    LLVMValueRef weights[] = {build_binary(module, LLVMFSub, const_float(module->f32, 1), weight), weight},
                 terms[2];
    for (unsigned tap = TAP_FIRST; tap <= TAP_SECOND; tap++) {
        place[axis] = build_component(module, taps[axis], tap);
        terms[tap] = build_binary(module, LLVMFMul, blend_taps(module, image, texel, taps, place, axis),
                                  build_splat(module, weights[tap], CHANNELS));
    }
    return build_binary(module, LLVMFAdd, terms[TAP_FIRST], terms[TAP_SECOND]);
}

static LLVMValueRef filter(BuiltinCall *call, const Image *image, LLVMTypeRef texel, const LLVMValueRef *taps,
                           LLVMValueRef *place, bool is_linear) {
    if (is_linear && image->sampler)
        return sample_in_hardware(call, image->handle, image->sampler, image_size(call->module, image),
                                  image->axes);
    return blend_taps(call->module, image, texel, taps, place, is_linear ? image->axes : 0);
}

static LLVMValueRef choose_filter(BuiltinCall *call, const Image *image, LLVMTypeRef texel,
                                  const LLVMValueRef *taps, LLVMValueRef *place, LLVMValueRef is_linear) {
    Module *module = call->module;
    LLVMBuilderRef builder = module->builder;
    LLVMBasicBlockRef before = LLVMGetInstructionParent(call->instruction);
    LLVMBasicBlockRef after = split_block_before(call->instruction);
    LLVMBasicBlockRef blocks[] = {LLVMInsertBasicBlockInContext(module->context, after, "nearest"),
                                  LLVMInsertBasicBlockInContext(module->context, after, "linear")};
    LLVMPositionBuilderAtEnd(builder, before);
    LLVMBuildCondBr(builder, is_linear, blocks[1], blocks[0]);
    LLVMValueRef texels[2];
    for (unsigned linear = 0; linear < 2; linear++) {
        LLVMPositionBuilderAtEnd(builder, blocks[linear]);
        texels[linear] = filter(call, image, texel, taps, place, linear);
        LLVMBuildBr(builder, after);
    }
    position_before(module, call->instruction);
    LLVMValueRef result = LLVMBuildPhi(builder, texel, "");
    LLVMAddIncoming(result, texels, blocks, 2);
    return result;
}

static LLVMValueRef sample_image(BuiltinCall *call, Image *image, LLVMTypeRef texel) {
    Module *module = call->module;
    Library *supplement = &call->linker->supplement;
    LLVMValueRef sampler = call->arguments.items[1], coordinate = call->arguments.items[2];
    LLVMValueRef size = image_size(module, image), taps[MAX_AXES], place[MAX_AXES];
    bool is_integer = !is_float_type(LLVMTypeOf(coordinate));
    bool can_filter = !is_integer && is_float_type(texel);
    if (must_test_for_border(module, sampler)) {
        image->size = size;
        image->border = build_border(module, image->resource, texel);
    }
    if (can_filter) {
        image->sampler =
            hardware_sampler_for(module, entry_of(module, function_of(call->instruction)), sampler);
        image->resource = handle_resource(module, image->handle); // the list may have moved
    } else {
        sampler = build_binary(module, LLVMAnd, sampler, const_i32(module, ~(uint32_t)SAMPLER_LINEAR));
    }
    for (unsigned axis = 0; axis < image->coordinates; axis++) {
        LLVMValueRef at = build_component(module, coordinate, axis),
                     extent = build_component(module, size, axis);
        bool is_layer = axis == image->axes;
        if (is_integer) {
            place[axis] = library_call(module, supplement, "kiln_image_texel", at, extent,
                                       is_layer ? const_i32(module, SAMPLER_CLAMP_TO_EDGE) : sampler);
        } else if (is_layer) {
            place[axis] = library_call(module, supplement, "kiln_image_layer", at, extent);
        } else {
            taps[axis] = library_call(module, supplement, "kiln_image_taps", at, extent, sampler);
            place[axis] = build_component(module, taps[axis], TAP_FIRST);
        }
    }
    LLVMValueRef is_linear = LLVMBuildIsNotNull(
        module->builder, build_binary(module, LLVMAnd, sampler, const_i32(module, SAMPLER_LINEAR)), "");
    if (can_filter && !LLVMIsConstant(is_linear))
        return choose_filter(call, image, texel, taps, place, is_linear);
    return filter(call, image, texel, taps, place, can_filter && !LLVMIsNull(is_linear));
}

static LLVMValueRef lower_read_image(BuiltinCall *call) {
    Module *module = call->module;
    Image image;
    if (!find_image(call, &image))
        return refuse_image(call);
    LLVMTypeRef texel = settle_texel_type(call, &image);
    LLVMValueRef value =
        call->arguments.count > 2
            ? sample_image(call, &image, texel)
            : load_texel(module, &image, texel,
                         build_slice(module, call->arguments.items[1], 0, image.coordinates));
    if (!is_vector_type(call->type)) // a depth image
        return build_component(module, value, 0);
    return texel == call->type ? value : LLVMBuildFPTrunc(module->builder, value, call->type, "");
}

static LLVMValueRef lower_write_image(BuiltinCall *call) {
    Module *module = call->module;
    Image image;
    if (!find_image(call, &image))
        return refuse_image(call);
    LLVMTypeRef texel = settle_texel_type(call, &image);
    LLVMValueRef value = call->arguments.items[2];
    if (!is_vector_type(LLVMTypeOf(value)))
        value = build_splat(module, value, CHANNELS);
    if (LLVMTypeOf(value) != texel)
        value = LLVMBuildFPExt(module->builder, value, texel, "");
    return build_op(module, OP_TEXTURE_STORE, NULL, image.handle, value,
                    build_slice(module, call->arguments.items[1], 0, image.coordinates), NULL);
}

// The row's number is the first axis asked for, or MAX_AXES for the layers.
static LLVMValueRef lower_image_size(BuiltinCall *call) {
    Module *module = call->module;
    Image image;
    if (!find_image(call, &image))
        return refuse_image(call);
    LLVMValueRef size = image_size(module, &image), components[CHANNELS];
    unsigned first = call->row->number == MAX_AXES ? image.axes : call->row->number;
    for (unsigned i = 0; i < component_count(call->type); i++)
        components[i] =
            first + i < image.coordinates ? build_component(module, size, first + i) : const_i32(module, 0);
    return LLVMBuildZExtOrBitCast(
        module->builder, build_vector(module, components, component_count(call->type)), call->type, "");
}

const Builtin IMAGE_BUILTINS[] = {
    {"read_image*", lower_read_image, 2},
    {"write_image*", lower_write_image, 3},
    {"get_image_dim", lower_image_size, 1, 0},
    {"get_image_width", lower_image_size, 1, 0},
    {"get_image_height", lower_image_size, 1, 1},
    {"get_image_depth", lower_image_size, 1, 2},
    {"get_image_array_size", lower_image_size, 1, MAX_AXES},
    {0},
};

const Pass settle_image_types_pass = {"settle_image_types", settle_image_types};
