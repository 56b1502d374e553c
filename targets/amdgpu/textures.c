// Textures and typed buffers, through the hardware's image and buffer instructions.
//
//     before:  %texel = kiln.texture_load(%image, %at)
//     after:   %texel = llvm.amdgcn.image.load.2d(%at.x, %at.y, load %descriptor)
#include "targets/amdgpu/lowering.h"

#include "ir/back_end/texel_words.h"
#include "ir/descriptors.h"
#include "ir/passes/memory/buffers_to_pointers.h"
#include "ir/values.h"

enum { IMAGE_WORDS = 8, BUFFER_WORDS = 4, SAMPLER_WORDS = 4 };
enum { CACHE_COHERENT = 1, CACHE_DEVICE_SCOPE = 16, FIRST_SCOPED_GENERATION = 12 };
enum { OFFSET_BITS = 6, OFFSET_STRIDE = 8, CUBE_LAYER_STRIDE = 8 };

// An intrinsic call as it is put together.
typedef struct Request {
    Module *module;
    LLVMValueRef call;
    const Resource *texture;
    Bytes name;
    ValueVec operands;
} Request;

static const char *const ATOMIC_NAMES[] = {
    [ATOMIC_ADD] = "add",       [ATOMIC_AND] = "and",
    [ATOMIC_OR] = "or",         [ATOMIC_XOR] = "xor",
    [ATOMIC_SMIN] = "smin",     [ATOMIC_SMAX] = "smax",
    [ATOMIC_UMIN] = "umin",     [ATOMIC_UMAX] = "umax",
    [ATOMIC_EXCHANGE] = "swap", [ATOMIC_COMPARE_EXCHANGE] = "cmpswap",
};

static bool is_typed_buffer(const Request *request) {
    return request->texture->shape == SHAPE_BUFFER;
}

static Request begin_request(Module *module, LLVMValueRef call, const char *operation) {
    Request request = {module, call, handle_resource(module, op_operand(call, ACCESSED_HANDLE))};
    bytes_printf(module->arena, &request.name, "llvm.amdgcn.%s.%s",
                 is_typed_buffer(&request) ? "struct.buffer" : "image", operation);
    return request;
}

static void add_word(Request *request, const char *word) {
    bytes_printf(request->module->arena, &request->name, ".%s", word);
}

static void add(Request *request, LLVMValueRef operand) {
    vec_push(request->module->arena, &request->operands, operand);
}

static void add_number(Request *request, uint32_t number) {
    add(request, const_i32(request->module, number));
}

static void add_components(Request *request, LLVMValueRef vector) {
    for (unsigned i = 0; i < component_count(LLVMTypeOf(vector)); i++)
        add(request, build_component(request->module, vector, i));
}

static LLVMValueRef load_descriptor(const Request *request, unsigned operand, unsigned words) {
    Module *module = request->module;
    LLVMValueRef address =
        build_descriptor_address(module, op_operand(request->call, operand), words * sizeof(uint32_t));
    LLVMValueRef descriptor = LLVMBuildLoad2(module->builder, vector_of(module->i32, words), address, "");
    LLVMSetAlignment(descriptor, sizeof(uint32_t));
    set_metadata_list(module, descriptor, "invariant.load", NULL, 0);
    return descriptor;
}

static const char *dimension_name(const Resource *texture) {
    if (texture->is_multisampled)
        return texture->is_arrayed ? "2darraymsaa" : "2dmsaa";
    switch (texture->shape) {
    case SHAPE_1D: return texture->is_arrayed ? "1darray" : "1d";
    case SHAPE_3D: return "3d";
    case SHAPE_CUBE: return "cube";
    default: return texture->is_arrayed ? "2darray" : "2d";
    }
}

static uint32_t cache_policy(const Request *request) {
    if (!request->texture->is_coherent || op_of(request->module, request->call) == OP_TEXTURE_ATOMIC)
        return 0;
    return gpu_of(request->module).processor->generation >= FIRST_SCOPED_GENERATION ? CACHE_DEVICE_SCOPE
                                                                                    : CACHE_COHERENT;
}

static LLVMValueRef issue(Request *request, LLVMTypeRef result) {
    return build_intrinsic_array(request->module, request->name.items, result, request->operands.items,
                                 request->operands.count);
}

// Follows the coordinates with the descriptors and the control words.
static LLVMValueRef issue_image(Request *request, LLVMTypeRef result, bool has_sampler) {
    Module *module = request->module;
    add_word(request, dimension_name(request->texture));
    add(request, load_descriptor(request, ACCESSED_HANDLE, IMAGE_WORDS));
    if (has_sampler) {
        add(request, load_descriptor(request, SAMPLING_SAMPLER, SAMPLER_WORDS));
        add(request, const_int(module->i1, 0)); // coordinates are normalized
    }
    add_number(request, result && result != texel_type(result)); // asks for the residency status
    add_number(request, cache_policy(request));
    return issue(request, result);
}

static LLVMValueRef issue_at(Request *request, LLVMTypeRef result, LLVMValueRef coordinate,
                             LLVMValueRef level) {
    if (!is_typed_buffer(request)) {
        add_components(request, coordinate);
        bool has_level = level && (request->texture->is_multisampled || !LLVMIsNull(level));
        if (has_level)
            add(request, level);
        if (has_level && !request->texture->is_multisampled)
            add_word(request, "mip");
        return issue_image(request, result, false);
    }
    add(request, load_descriptor(request, ACCESSED_HANDLE, BUFFER_WORDS));
    add(request, coordinate);
    add_number(request, 0); // the two byte offsets
    add_number(request, 0);
    add_number(request, cache_policy(request));
    return issue(request, result);
}

// The type that the instruction gives for the call's result: floats, and perhaps a status.
static LLVMTypeRef hardware_result(const Request *request) {
    Module *module = request->module;
    LLVMTypeRef type = LLVMTypeOf(request->call),
                parts[] = {vector_of(module->f32, texel_word_count(texel_type(type))), module->i32};
    return type == texel_type(type) ? parts[0] : LLVMStructTypeInContext(module->context, parts, 2, false);
}

static uint32_t channel_mask(const Request *request) {
    return (1U << texel_word_count(texel_type(LLVMTypeOf(request->call)))) - 1;
}

static LLVMValueRef to_result(const Request *request, LLVMValueRef raw) {
    Module *module = request->module;
    LLVMTypeRef type = LLVMTypeOf(request->call);
    if (type == texel_type(type))
        return texel_from_words(module, raw, NULL, type);
    return texel_from_words(module, LLVMBuildExtractValue(module->builder, raw, 0, ""),
                            LLVMBuildExtractValue(module->builder, raw, 1, ""), type);
}

static LLVMValueRef lower_load(Module *module, LLVMValueRef call) {
    Request request = begin_request(module, call, "load");
    LLVMValueRef coordinate = op_operand(call, TEXTURE_LOAD_COORDINATE),
                 offset = op_operand(call, TEXTURE_LOAD_OFFSET);
    if (!coordinate) {
        report_error_at(module, call, "subpass inputs exist only in Vulkan");
        return LLVMGetPoison(LLVMTypeOf(call));
    }
    if (offset)
        coordinate = build_binary(module, LLVMAdd, coordinate,
                                  build_slice(module, pad_to_four(module, offset, module->i32), 0,
                                              component_count(LLVMTypeOf(coordinate))));
    if (is_typed_buffer(&request))
        add_word(&request, "format");
    else
        add_number(&request, channel_mask(&request));
    return to_result(&request, issue_at(&request, hardware_result(&request), coordinate,
                                        op_operand(call, TEXTURE_LOAD_LEVEL)));
}

static LLVMValueRef lower_store(Module *module, LLVMValueRef call) {
    Request request = begin_request(module, call, "store");
    LLVMValueRef value = op_operand(call, STORE_VALUE);
    unsigned count = texel_word_count(LLVMTypeOf(value));
    LLVMValueRef words = build_slice(
        module, texel_to_words(module, value, scalar_is_signed(request.texture->type->scalar)), 0, count);
    add(&request, LLVMBuildBitCast(module->builder, words, vector_of(module->f32, count), ""));
    if (is_typed_buffer(&request))
        add_word(&request, "format");
    else
        add_number(&request, (1U << count) - 1);
    return issue_at(&request, NULL, op_operand(call, TEXTURE_STORE_COORDINATE),
                    op_operand(call, TEXTURE_STORE_LEVEL));
}

static LLVMValueRef lower_atomic(Module *module, LLVMValueRef call) {
    Request request = begin_request(module, call, "atomic");
    LLVMTypeRef word = LLVMIntTypeInContext(module->context, component_bits(LLVMTypeOf(call)));
    add_word(&request, ATOMIC_NAMES[op_constant(call, ATOMIC_OPERATION)]);
    for (unsigned operand = ATOMIC_VALUE; operand <= ATOMIC_COMPARAND && op_operand(call, operand); operand++)
        add(&request, LLVMBuildBitCast(module->builder, op_operand(call, operand), word, ""));
    return LLVMBuildBitCast(module->builder,
                            issue_at(&request, word, op_operand(call, TEXTURE_ATOMIC_COORDINATE), NULL),
                            LLVMTypeOf(call), "");
}

// Width, height, depth or layers, and levels.
static LLVMValueRef resource_info(Request *request, LLVMValueRef level) {
    Module *module = request->module;
    add_number(request, (1U << 4) - 1);
    add(request, level ? level : const_i32(module, 0));
    return LLVMBuildBitCast(module->builder, issue_image(request, vector_of(module->f32, 4), false),
                            vector_of(module->i32, 4), "");
}

static LLVMValueRef descriptor_field(Module *module, LLVMValueRef descriptor, unsigned word,
                                     unsigned first_bit, unsigned bits) {
    return build_amd(module, "ubfe", module->i32, build_component(module, descriptor, word),
                     const_i32(module, first_bit), const_i32(module, bits));
}

static LLVMValueRef lower_size(Module *module, LLVMValueRef call) {
    enum {
        STRIDE_WORD = 1,
        STRIDE_BIT = 16,
        STRIDE_BITS = 14,
        RECORDS_WORD = 2,
        COUNTS_BYTES_GENERATION = 8
    };
    Request request = begin_request(module, call, "getresinfo");
    uint32_t generation = gpu_of(module).processor->generation;
    if (is_typed_buffer(&request)) {
        LLVMValueRef descriptor = load_descriptor(&request, ACCESSED_HANDLE, BUFFER_WORDS),
                     records = build_component(module, descriptor, RECORDS_WORD);
        if (generation != COUNTS_BYTES_GENERATION)
            return records;
        return build_binary(module, LLVMUDiv, records,
                            descriptor_field(module, descriptor, STRIDE_WORD, STRIDE_BIT, STRIDE_BITS));
    }
    unsigned count = component_count(LLVMTypeOf(call));
    LLVMValueRef size =
        build_slice(module, resource_info(&request, op_operand(call, TEXTURE_SIZE_LEVEL)), 0, count);
    if (request.texture->shape != SHAPE_CUBE || !request.texture->is_arrayed)
        return size;
    return build_binary(module, LLVMUDiv, size,
                        build_vector(module, VALUE_LIST(const_i32(module, 1), const_i32(module, 1),
                                                        const_i32(module, CUBE_FACES))));
}

static LLVMValueRef lower_levels(Module *module, LLVMValueRef call) {
    enum { LAST_LEVEL_WORD = 3, LAST_LEVEL_BIT = 16, LAST_LEVEL_BITS = 4 };
    Request request = begin_request(module, call, "getresinfo");
    if (!request.texture->is_multisampled)
        return build_component(module, resource_info(&request, NULL), 3);
    // That field holds the logarithm of the number of samples. gfx12 widens it downwards by a bit.
    unsigned widening = gpu_of(module).processor->generation >= FIRST_SCOPED_GENERATION;
    return build_binary(module, LLVMShl, const_i32(module, 1),
                        descriptor_field(module, load_descriptor(&request, ACCESSED_HANDLE, IMAGE_WORDS),
                                         LAST_LEVEL_WORD, LAST_LEVEL_BIT - widening,
                                         LAST_LEVEL_BITS + widening));
}

static LLVMValueRef cube_function(Module *module, const char *name, LLVMValueRef direction) {
    return build_intrinsic(module, name, module->f32, build_component(module, direction, 0),
                           build_component(module, direction, 1), build_component(module, direction, 2));
}

// A direction's coordinate on its face, which the hardware counts from 1 to 2.
static LLVMValueRef on_face(Module *module, const char *name, LLVMValueRef direction) {
    LLVMValueRef twice_major = build_intrinsic(module, "llvm.fabs", module->f32,
                                               cube_function(module, "llvm.amdgcn.cubema", direction));
    return build_intrinsic(module, "llvm.fmuladd", module->f32, cube_function(module, name, direction),
                           build_amd(module, "rcp", module->f32, twice_major), const_float(module->f32, 1.5));
}

static void add_sampling_coordinates(Request *request) {
    Module *module = request->module;
    LLVMValueRef coordinate = op_operand(request->call, SAMPLING_COORDINATE);
    unsigned axes = texture_dimensions(request->texture->shape);
    LLVMValueRef layer = const_float(module->f32, 0);
    if (component_count(LLVMTypeOf(coordinate)) > axes)
        layer =
            build_intrinsic(module, "llvm.roundeven", module->f32, build_component(module, coordinate, axes));
    if (request->texture->shape != SHAPE_CUBE) {
        add_components(request, build_slice(module, coordinate, 0, axes));
        if (request->texture->is_arrayed)
            add(request, layer);
        return;
    }
    add(request, on_face(module, "llvm.amdgcn.cubesc", coordinate));
    add(request, on_face(module, "llvm.amdgcn.cubetc", coordinate));
    layer = build_intrinsic(module, "llvm.maxnum", module->f32, layer, const_float(module->f32, 0));
    add(request, build_intrinsic(module, "llvm.fmuladd", module->f32, layer,
                                 const_float(module->f32, CUBE_LAYER_STRIDE),
                                 cube_function(module, "llvm.amdgcn.cubeid", coordinate)));
}

// For a cube, the derivative of the place on the face: the step's part along the face, over the
// distance to the face. Its signs are lost, which matters to no level of detail.
static void add_gradient(Request *request, LLVMValueRef step) {
    Module *module = request->module;
    if (request->texture->shape != SHAPE_CUBE) {
        add_components(request, step);
        return;
    }
    LLVMValueRef direction = build_slice(module, op_operand(request->call, SAMPLING_COORDINATE), 0, 3);
    LLVMValueRef face = cube_function(module, "llvm.amdgcn.cubeid", direction);
    LLVMValueRef major = build_binary(
        module, LLVMLShr, LLVMBuildFPToUI(module->builder, face, module->i32, ""), const_i32(module, 1));
    LLVMValueRef distance = LLVMBuildExtractElement(module->builder, direction, major, "");
    LLVMValueRef outward =
        build_binary(module, LLVMFDiv, LLVMBuildExtractElement(module->builder, step, major, ""), distance);
    LLVMValueRef along = build_binary(
        module, LLVMFSub, step, build_binary(module, LLVMFMul, direction, build_splat(module, outward, 3)));
    along = build_binary(module, LLVMFDiv, along,
                         build_splat(module, build_binary(module, LLVMFAdd, distance, distance), 3));
    for (unsigned axis = 0; axis < 2; axis++) { // z stands in for the major axis
        LLVMValueRef is_major = LLVMBuildICmp(module->builder, LLVMIntEQ, major, const_i32(module, axis), "");
        add(request, LLVMBuildSelect(module->builder, is_major, build_component(module, along, 2),
                                     build_component(module, along, axis), ""));
    }
}

static LLVMValueRef pack_offsets(Module *module, LLVMValueRef offsets) {
    LLVMValueRef packed = const_i32(module, 0);
    for (unsigned i = 0; i < component_count(LLVMTypeOf(offsets)); i++) {
        LLVMValueRef field = build_binary(module, LLVMAnd, build_component(module, offsets, i),
                                          const_i32(module, (1U << OFFSET_BITS) - 1));
        packed = build_binary(module, LLVMOr, packed,
                              build_binary(module, LLVMShl, field, const_i32(module, i * OFFSET_STRIDE)));
    }
    return packed;
}

// The name's words and the operands each have an order of their own.
static LLVMValueRef lower_sample(Module *module, LLVMValueRef call) {
    Op op = op_of(module, call);
    LLVMValueRef offset = op_operand(call, SAMPLING_OFFSET), compare = op_operand(call, SAMPLING_COMPARE);
    LLVMValueRef bias = op == OP_SAMPLE ? op_operand(call, SAMPLING_BIAS) : NULL,
                 lod = op == OP_SAMPLE_LEVEL ? op_operand(call, SAMPLING_LOD) : NULL;
    LLVMValueRef least_lod =
        op == OP_SAMPLE || op == OP_SAMPLE_GRAD ? op_operand(call, op_operand_count(call) - 1) : NULL;
    bool is_level_zero = op == OP_GATHER || (lod && LLVMIsNull(lod));
    if (offset && LLVMIsNull(offset))
        offset = NULL;

    Request request = begin_request(module, call, op == OP_GATHER ? "gather4" : "sample");
    const char *words[] = {compare ? "c" : NULL,
                           is_level_zero          ? "lz"
                           : lod                  ? "l"
                           : bias                 ? "b"
                           : op == OP_SAMPLE_GRAD ? "d"
                                                  : NULL,
                           least_lod ? "cl" : NULL, offset ? "o" : NULL};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (words[i])
            add_word(&request, words[i]);
    add_number(&request, op == OP_GATHER ? 1U << (compare ? 0 : op_constant(call, SAMPLING_CHANNEL))
                                         : channel_mask(&request));
    LLVMValueRef leading[] = {offset ? pack_offsets(module, offset) : NULL, bias, compare};
    for (size_t i = 0; i < COUNT_OF(leading); i++)
        if (leading[i])
            add(&request, leading[i]);
    for (unsigned operand = SAMPLING_DDX; op == OP_SAMPLE_GRAD && operand <= SAMPLING_DDY; operand++)
        add_gradient(&request, op_operand(call, operand));
    add_sampling_coordinates(&request);
    if (least_lod || (lod && !is_level_zero))
        add(&request, least_lod ? least_lod : lod);
    LLVMTypeRef result = hardware_result(&request);
    if (op == OP_GATHER && result == texel_type(result)) // it gives four, however many are wanted
        result = vector_of(module->f32, 4);
    return to_result(&request, issue_image(&request, result, true));
}

static LLVMValueRef lower_lod(Module *module, LLVMValueRef call) {
    enum { CLAMPED_CHANNEL = 1, UNCLAMPED_CHANNEL = 2 };
    Request request = begin_request(module, call, "getlod");
    add_number(&request, op_constant(call, TEXTURE_LOD_CLAMPED) ? CLAMPED_CHANNEL : UNCLAMPED_CHANNEL);
    add_sampling_coordinates(&request);
    return issue_image(&request, module->f32, true);
}

static const OpLowering LOWERINGS[] = {
    {OP_TEXTURE_LOAD, lower_load},   {OP_TEXTURE_STORE, lower_store},   {OP_TEXTURE_ATOMIC, lower_atomic},
    {OP_TEXTURE_SIZE, lower_size},   {OP_TEXTURE_LEVELS, lower_levels}, {OP_SAMPLE, lower_sample},
    {OP_SAMPLE_LEVEL, lower_sample}, {OP_SAMPLE_GRAD, lower_sample},    {OP_GATHER, lower_sample},
    {OP_TEXTURE_LOD, lower_lod},
};

// Returns what the processor lacks for this call, or NULL.
static const char *missing_hardware(Module *module, LLVMValueRef call) {
    uint32_t features = gpu_of(module).processor->features;
    Op op = op_of(module, call);
    if (features & LACKS_IMAGES &&
        handle_resource(module, op_operand(call, ACCESSED_HANDLE))->shape != SHAPE_BUFFER)
        return "image instructions, so it cannot use textures or images";
    return features & LACKS_SAMPLING && op_is(op, FAMILY_SAMPLING) ? "instructions to sample textures" : NULL;
}

static void lower_texture_ops(Module *module) {
    if (!choose_gpu(module, &(Gpu){0}))
        return;
    for (size_t i = 0; i < COUNT_OF(LOWERINGS); i++) {
        ValueVec calls = calls_to(module, LOWERINGS[i].op);
        vec_each(call, &calls)
            if (missing_hardware(module, *call)) {
                report_error_at(module, *call, "%s has no %s", gpu_of(module).processor->name,
                                missing_hardware(module, *call));
                return;
            }
    }
    lower_ops(module, LOWERINGS, COUNT_OF(LOWERINGS));
}

const Pass lower_texture_ops_pass = {"lower_texture_ops", lower_texture_ops,
                                     FORM_KERNELS | FORM_DIRECT_HANDLES, .is_chained = true};
