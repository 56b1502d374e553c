// Vertex and pixel shaders in LLVM's graphics calling conventions. docs/amdgpu.md has the register layout.
//
//     before:  define @main() { kiln.output(SV_Target, %color) }
//     after:   define amdgpu_ps @main(...) { llvm.amdgcn.exp(0, 15, %color) }
#include "targets/amdgpu/lowering.h"

#include "ir/back_end/texel_words.h"

#include <string.h>

enum { CHANNELS = 4, MAX_TARGETS = 8, FIRST_RING_GENERATION = 11, PARAMETER_BYTES = 16 };
enum { EXPORT_COLOUR = 0, EXPORT_DEPTH = 8, EXPORT_NULL = 9, EXPORT_POSITION = 12, EXPORT_PARAMETER = 32 };

// The scalar registers come first, in both stages.
enum {
    DRIVER_TABLE,
    ARGUMENT_BLOCK,
    PRIMITIVE_MASK,
    ATTRIBUTE_RING = PRIMITIVE_MASK,
    FIRST_VECTOR_PARAMETER
};
enum { VERTEX_ID = FIRST_VECTOR_PARAMETER, INSTANCE_ID, FIRST_ATTRIBUTE };
enum { // in the hardware's order
    PERSPECTIVE_SAMPLE = FIRST_VECTOR_PARAMETER,
    PERSPECTIVE_CENTRE,
    PERSPECTIVE_CENTROID,
    PULL_MODEL,
    LINEAR_SAMPLE,
    LINEAR_CENTRE,
    LINEAR_CENTROID,
    LINE_STIPPLE,
    POSITION_X,
    FRONT_FACE = POSITION_X + CHANNELS,
    ANCILLARY,
    COVERAGE,
    FIXED_POSITION,
    PIXEL_PARAMETER_COUNT
};

typedef struct Export {
    uint32_t target;
    LLVMValueRef channels[CHANNELS]; // floats; NULL where none is written
} Export;

typedef struct Shader {
    Module *module;
    EntryPoint *entry;
    bool is_pixel, has_ring;
    uint32_t *slots;       // by element: its first attribute, or for a vertex input its first parameter
    LLVMValueRef *outputs; // by element: an array of four words for each row
} Shader;

static LLVMValueRef parameter(const Shader *shader, unsigned index) {
    return LLVMGetParam(shader->entry->function, index);
}

// Whether the element travels from the vertex to the pixel stage in an attribute.
static bool is_attribute(const Shader *shader, const SignatureElement *element) {
    static const SystemValue OWN_REGISTER[] = {SV_POSITION, SV_IS_FRONT_FACE, SV_SAMPLE_INDEX, SV_COVERAGE,
                                               SV_BARYCENTRICS};
    for (size_t i = 0; i < COUNT_OF(OWN_REGISTER); i++)
        if (element->system_value == OWN_REGISTER[i])
            return false;
    return element->direction == (shader->is_pixel ? DIRECTION_INPUT : DIRECTION_OUTPUT);
}

static void assign_registers(Shader *shader) {
    Module *module = shader->module;
    EntryPoint *entry = shader->entry;
    uint32_t count = shader->is_pixel ? PIXEL_PARAMETER_COUNT : FIRST_ATTRIBUTE, attributes = 0;
    for (uint32_t i = 0; i < entry->elements.count; i++) {
        const SignatureElement *element = &entry->elements.items[i];
        if (is_attribute(shader, element)) {
            shader->slots[i] = attributes;
            attributes += element->rows;
        } else if (!shader->is_pixel && element->direction == DIRECTION_INPUT) {
            bool is_id = element->system_value == SV_VERTEX_ID || element->system_value == SV_INSTANCE_ID;
            shader->slots[i] = !is_id                                  ? count
                               : element->system_value == SV_VERTEX_ID ? VERTEX_ID
                                                                       : INSTANCE_ID;
            count += is_id ? 0 : element->rows * element->columns;
        }
    }
    LLVMTypeRef *types = arena_array(module->arena, LLVMTypeRef, count);
    for (uint32_t i = 0; i < count; i++) {
        bool is_weights = shader->is_pixel && i >= PERSPECTIVE_SAMPLE && i <= LINEAR_CENTROID;
        types[i] = is_weights ? vector_of(module->f32, i == PULL_MODEL ? 3 : 2) : module->i32;
    }
    types[ARGUMENT_BLOCK] = LLVMPointerTypeInContext(module->context, SPACE_CONSTANT);
    if (!shader->is_pixel)
        types[ATTRIBUTE_RING] = vector_of(module->i32, CHANNELS);
    LLVMValueRef old = move_entry_body(module, entry, types, count);
    load_arguments_from_block(module, entry, old, parameter(shader, ARGUMENT_BLOCK));
    for (unsigned i = 0; i < FIRST_VECTOR_PARAMETER; i++)
        add_parameter_attribute(module, entry->function, i, "inreg", 0);
    // From gfx11 on, vertices are processed only by the geometry pipeline.
    LLVMSetFunctionCallConv(entry->function, shader->is_pixel   ? LLVMAMDGPUPSCallConv
                                             : shader->has_ring ? LLVMAMDGPUGSCallConv
                                                                : LLVMAMDGPUVSCallConv);
}

static LLVMValueRef as_float(Module *module, LLVMValueRef word) {
    return LLVMBuildBitCast(module->builder, word, module->f32, "");
}

static LLVMValueRef as_word(Module *module, LLVMValueRef value) {
    return LLVMBuildBitCast(module->builder, value, module->i32, "");
}

// Moves the weights at the pixel's centre by an offset in sixteenths of a pixel.
static LLVMValueRef offset_weights(Module *module, LLVMValueRef weights, LLVMValueRef sixteenths) {
    LLVMValueRef moved = weights;
    for (unsigned axis = 0; axis < 2; axis++) {
        LLVMValueRef step =
            LLVMBuildSIToFP(module->builder, build_component(module, sixteenths, axis), module->f32, "");
        step = build_splat(module, build_binary(module, LLVMFDiv, step, const_float(module->f32, 16)), 2);
        moved = build_intrinsic(
            module, "llvm.fmuladd", LLVMTypeOf(weights),
            build_op(module, axis ? OP_DDY_FINE : OP_DDX_FINE, LLVMTypeOf(weights), weights), step, moved);
    }
    return moved;
}

static LLVMValueRef weights_for(const Shader *shader, const SignatureElement *element, LLVMValueRef call) {
    Op op = op_of(shader->module, call);
    unsigned centre = element->is_noperspective ? LINEAR_CENTRE : PERSPECTIVE_CENTRE;
    if (op == OP_INPUT_AT_OFFSET)
        return offset_weights(shader->module, parameter(shader, centre),
                              op_operand(call, INPUT_AT_OFFSET_SIXTEENTHS));
    return parameter(shader, op == OP_INPUT_AT_CENTROID || element->is_centroid ? centre + 1
                             : element->is_sample                               ? centre - 1
                                                                                : centre);
}

// `weights` is NULL for the provoking vertex's value.
static LLVMValueRef interpolate(const Shader *shader, uint32_t slot, unsigned column, LLVMValueRef weights) {
    enum { FIRST_VERTEX = 2 };
    Module *module = shader->module;
    LLVMTypeRef f32 = module->f32;
    LLVMValueRef attribute = const_i32(module, slot), channel = const_i32(module, column),
                 mask = parameter(shader, PRIMITIVE_MASK);
    LLVMValueRef i = weights ? build_component(module, weights, 0) : NULL,
                 j = weights ? build_component(module, weights, 1) : NULL;
    if (!shader->has_ring)
        return weights ? build_amd(module, "interp.p2", f32,
                                   build_amd(module, "interp.p1", f32, i, channel, attribute, mask), j,
                                   channel, attribute, mask)
                       : build_amd(module, "interp.mov", f32, const_i32(module, FIRST_VERTEX), channel,
                                   attribute, mask);
    LLVMValueRef plane = build_amd(module, "lds.param.load", f32, channel, attribute, mask);
    return weights ? build_amd(module, "interp.inreg.p2", f32, plane, j,
                               build_amd(module, "interp.inreg.p10", f32, plane, i, plane))
                   : build_amd(module, "wqm", f32, build_quad_permute(module, plane, 0));
}

static LLVMValueRef barycentric(Module *module, LLVMValueRef weights, unsigned column) {
    if (column)
        return build_component(module, weights, column - 1);
    LLVMValueRef others = build_binary(module, LLVMFAdd, build_component(module, weights, 0),
                                       build_component(module, weights, 1));
    return build_binary(module, LLVMFSub, const_float(module->f32, 1), others);
}

static LLVMValueRef input_word(const Shader *shader, LLVMValueRef call, unsigned row, unsigned column) {
    enum { SAMPLE_INDEX_BIT = 8, SAMPLE_INDEX_BITS = 4 };
    Module *module = shader->module;
    uint32_t slot = shader->slots[op_constant(call, STAGE_IO_ELEMENT)];
    const SignatureElement *element = &shader->entry->elements.items[op_constant(call, STAGE_IO_ELEMENT)];
    if (!shader->is_pixel)
        return parameter(shader, slot + row * element->columns + column);
    switch (element->system_value) {
    case SV_POSITION: // the hardware gives 1 / w
        return column < 3
                   ? parameter(shader, POSITION_X + column)
                   : as_word(module, build_amd(module, "rcp", module->f32,
                                               as_float(module, parameter(shader, POSITION_X + column))));
    case SV_IS_FRONT_FACE:
        return LLVMBuildZExt(module->builder,
                             LLVMBuildIsNotNull(module->builder, parameter(shader, FRONT_FACE), ""),
                             module->i32, "");
    case SV_SAMPLE_INDEX:
        return build_amd(module, "ubfe", module->i32, parameter(shader, ANCILLARY),
                         const_i32(module, SAMPLE_INDEX_BIT), const_i32(module, SAMPLE_INDEX_BITS));
    case SV_COVERAGE: return parameter(shader, COVERAGE);
    case SV_BARYCENTRICS:
        return as_word(module, barycentric(module, weights_for(shader, element, call), column));
    default: {
        bool is_flat = element->is_flat || !scalar_is_float(element->scalar);
        return as_word(module, interpolate(shader, slot + row, column,
                                           is_flat ? NULL : weights_for(shader, element, call)));
    }
    }
}

static LLVMValueRef lower_input(const Shader *shader, LLVMValueRef call) {
    Module *module = shader->module;
    const SignatureElement *element = &shader->entry->elements.items[op_constant(call, STAGE_IO_ELEMENT)];
    LLVMValueRef wanted = op_operand(call, STAGE_IO_ROW), result = LLVMGetUndef(LLVMTypeOf(call));
    for (unsigned row = 0; row < element->rows; row++) {
        if (LLVMIsAConstantInt(wanted) && wanted != const_i32(module, row))
            continue;
        LLVMValueRef words[CHANNELS];
        for (unsigned column = 0; column < element->columns; column++)
            words[column] = input_word(shader, call, row, column);
        LLVMValueRef value =
            texel_from_words(module, build_vector(module, words, element->columns), NULL, LLVMTypeOf(call));
        result = LLVMIsUndef(result) ? value
                                     : LLVMBuildSelect(module->builder,
                                                       LLVMBuildICmp(module->builder, LLVMIntEQ, wanted,
                                                                     const_i32(module, row), ""),
                                                       value, result, "");
    }
    return result;
}

static LLVMValueRef output_address(const Shader *shader, uint32_t element, LLVMValueRef row,
                                   unsigned column) {
    Module *module = shader->module;
    return LLVMBuildGEP2(module->builder, LLVMArrayType2(module->i32, CHANNELS), shader->outputs[element],
                         VALUE_LIST(row, const_i32(module, column)), "");
}

static LLVMValueRef lower_output(const Shader *shader, LLVMValueRef call) {
    Module *module = shader->module;
    uint32_t element = op_constant(call, STAGE_IO_ELEMENT);
    LLVMValueRef words = texel_to_words(module, op_operand(call, OUTPUT_VALUE),
                                        scalar_is_signed(shader->entry->elements.items[element].scalar));
    for (unsigned column = 0; column < CHANNELS; column++)
        if (op_constant(call, OUTPUT_COLUMN_MASK) >> column & 1)
            LLVMBuildStore(module->builder, build_component(module, words, column),
                           output_address(shader, element, op_operand(call, STAGE_IO_ROW), column));
    return NULL;
}

static LLVMValueRef lower_discard(const Shader *shader, LLVMValueRef call) {
    return build_amd(shader->module, "wqm.demote", NULL,
                     LLVMBuildNot(shader->module->builder, op_operand(call, DISCARD_CONDITION), ""));
}

static LLVMValueRef lower_is_helper(const Shader *shader, LLVMValueRef call) {
    Module *module = shader->module;
    if (!shader->is_pixel)
        return const_int(LLVMTypeOf(call), 0);
    return LLVMBuildNot(module->builder,
                        build_intrinsic_array(module, "llvm.amdgcn.live.mask", module->i1, NULL, 0), "");
}

static void build_export(Module *module, const Export *export, bool is_last) {
    LLVMValueRef channels[CHANNELS];
    uint32_t mask = 0;
    for (unsigned i = 0; i < CHANNELS; i++) {
        channels[i] = export->channels[i] ? export->channels[i] : LLVMGetPoison(module->f32);
        mask |= (export->channels[i] != NULL) << i;
    }
    build_amd(module, "exp", NULL, const_i32(module, export->target), const_i32(module, mask), channels[0],
              channels[1], channels[2], channels[3], const_int(module->i1, is_last),
              const_int(module->i1, is_last && export->target < EXPORT_POSITION));
}

// From gfx11 on, attributes go through a ring buffer in memory.
static void write_attribute(const Shader *shader, Export *attribute, uint32_t slot) {
    Module *module = shader->module;
    attribute->target = EXPORT_PARAMETER + slot;
    if (!shader->has_ring) {
        build_export(module, attribute, false);
        return;
    }
    for (unsigned i = 0; i < CHANNELS; i++)
        attribute->channels[i] =
            attribute->channels[i] ? attribute->channels[i] : const_float(module->f32, 0);
    build_amd(module, "struct.buffer.store", NULL, build_vector(module, attribute->channels, CHANNELS),
              parameter(shader, ATTRIBUTE_RING), build_nullary_op(module, OP_WAVE_LANE_INDEX, module->i32),
              const_i32(module, slot * PARAMETER_BYTES), const_i32(module, 0), const_i32(module, 0));
}

// Where a system value goes, as four times an index into the stage's exports plus a channel; or UNSET.
static uint32_t system_channel(const SignatureElement *element, unsigned row, unsigned column,
                               uint32_t *distances) {
    enum { MISCELLANEOUS = 1, DISTANCES = 2, MAX_DISTANCES = 8 };
    switch (element->system_value) {
    case SV_POSITION: return column;
    case SV_RENDER_TARGET_ARRAY_INDEX: return MISCELLANEOUS * CHANNELS + 2;
    case SV_VIEWPORT_ARRAY_INDEX: return MISCELLANEOUS * CHANNELS + 3;
    case SV_CLIP_DISTANCE:
    case SV_CULL_DISTANCE: return DISTANCES * CHANNELS + (*distances)++ % MAX_DISTANCES;
    case SV_TARGET: return (element->semantic_index + row) % MAX_TARGETS * CHANNELS + column;
    case SV_DEPTH:
    case SV_DEPTH_LESS_EQUAL:
    case SV_DEPTH_GREATER_EQUAL: return EXPORT_DEPTH * CHANNELS;
    case SV_STENCIL_REF: return EXPORT_DEPTH * CHANNELS + 1;
    case SV_COVERAGE: return EXPORT_DEPTH * CHANNELS + 2;
    default: return UNSET;
    }
}

static void issue_system_exports(const Shader *shader, Export *exports, size_t count) {
    Export *written[EXPORT_DEPTH + 1];
    uint32_t written_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        LLVMValueRef *channels = exports[i].channels;
        exports[i].target = shader->is_pixel ? EXPORT_COLOUR + i : EXPORT_POSITION + written_count;
        if (channels[0] || channels[1] || channels[2] || channels[3])
            written[written_count++] = &exports[i];
    }
    if (written_count == 0) { // a wave must end with an export
        exports[0].target = shader->is_pixel && !shader->has_ring ? EXPORT_NULL : exports[0].target;
        written[written_count++] = &exports[0];
    }
    for (uint32_t i = 0; i < written_count; i++)
        build_export(shader->module, written[i], i + 1 == written_count);
}

static void export_outputs(const Shader *shader) {
    Module *module = shader->module;
    Export system[EXPORT_DEPTH + 1] = {0};
    uint32_t distances = 0;
    for (uint32_t i = 0; i < shader->entry->elements.count; i++) {
        const SignatureElement *element = &shader->entry->elements.items[i];
        for (unsigned row = 0; shader->outputs[i] && row < element->rows; row++) {
            Export attribute = {0};
            for (unsigned column = 0; column < element->columns; column++) {
                attribute.channels[column] =
                    LLVMBuildLoad2(module->builder, module->f32,
                                   output_address(shader, i, const_i32(module, row), column), "");
                uint32_t channel = system_channel(element, row, column, &distances);
                if (channel != UNSET)
                    system[channel / CHANNELS].channels[channel % CHANNELS] = attribute.channels[column];
            }
            if (is_attribute(shader, element))
                write_attribute(shader, &attribute, shader->slots[i] + row);
        }
    }
    issue_system_exports(shader, system, COUNT_OF(system));
}

static const struct {
    Op op;
    LLVMValueRef (*lower)(const Shader *shader, LLVMValueRef call);
} LOWERINGS[] = {
    {OP_INPUT, lower_input},   {OP_INPUT_AT_CENTROID, lower_input}, {OP_INPUT_AT_OFFSET, lower_input},
    {OP_OUTPUT, lower_output}, {OP_DISCARD, lower_discard},         {OP_IS_HELPER_LANE, lower_is_helper},
};

// LLVM adds the registers' counts to this MessagePack, but not the wave size, which a reader needs too.
static void record_wave_size(const Shader *shader) {
    Module *module = shader->module;
    const char *packed =
        arena_printf(module->arena,
                     "\x81\xb0"
                     "amdpal.pipelines\x91\x81\xb0.hardware_stages\x81\xa3.%s\x81\xaf.wavefront_size%c",
                     shader->is_pixel   ? "ps"
                     : shader->has_ring ? "gs"
                                        : "vs",
                     (int)gpu_of(module).wave_size);
    LLVMMetadataRef text = LLVMMDStringInContext2(module->context, packed, strlen(packed));
    LLVMAddNamedMetadataOperand(
        module->llvm, "amdgpu.pal.metadata.msgpack",
        LLVMMetadataAsValue(module->context, LLVMMDNodeInContext2(module->context, &text, 1)));
}

static void lower_graphics_stage(Module *module) {
    if (is_for_compute(module))
        return;
    EntryPoint *entry = module->interface.entries.items;
    uint32_t count = entry->elements.count;
    Shader shader = {module,
                     entry,
                     entry->stage == STAGE_PIXEL,
                     gpu_of(module).processor->generation >= FIRST_RING_GENERATION,
                     arena_array(module->arena, uint32_t, count),
                     arena_array(module->arena, LLVMValueRef, count)};
    assign_registers(&shader);
    record_wave_size(&shader);
    for (uint32_t i = 0; i < count; i++)
        if (entry->elements.items[i].direction == DIRECTION_OUTPUT)
            shader.outputs[i] = llvm_entry_alloca(
                entry->function,
                LLVMArrayType2(module->i32, (uint64_t)entry->elements.items[i].rows * CHANNELS), "");
    for (size_t i = 0; i < COUNT_OF(LOWERINGS); i++) {
        ValueVec calls = calls_to(module, LOWERINGS[i].op);
        vec_each(call, &calls) {
            position_before(module, *call);
            LLVMValueRef result = LOWERINGS[i].lower(&shader, *call);
            replace_instruction(*call, LLVMTypeOf(*call) == module->void_type ? NULL : result);
        }
    }
    each_block(block, entry->function)
        if (LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block))) {
            position_before(module, LLVMGetBasicBlockTerminator(block));
            export_outputs(&shader);
        }
}

const Pass lower_graphics_stage_pass = {"lower_graphics_stage", lower_graphics_stage, .is_chained = true};
