// Reads off the finished code what the container must declare. The validator does the same and compares.
#include "targets/dxil/program.h"

#define FLAG_IF(condition, name) ((condition) ? SHADER_FLAG(name) : 0)

enum { FEATURE_MINIMUM_PRECISION = 4, FEATURE_NATIVE_16_BITS = 18, FEW_UAVS = 8 };

uint64_t feature_bits(uint64_t flags) {
#define X(name, bit, feature) {bit, feature},
    static const struct {
        int flag, feature;
    } bits[] = {EACH_SHADER_FLAG(X)};
#undef X
    uint64_t features = 0;
    for (size_t i = 0; i < COUNT_OF(bits); i++)
        if (bits[i].feature >= 0)
            features |= (flags >> bits[i].flag & 1) << bits[i].feature;
    if (flags & SHADER_FLAG(LOW_PRECISION))
        features |=
            1U << (flags & SHADER_FLAG(NATIVE_16_BITS) ? FEATURE_NATIVE_16_BITS : FEATURE_MINIMUM_PRECISION);
    return features;
}

StringVec feature_names(Arena *arena, uint64_t flags) {
#define X(name, bit, feature) {#name, SHADER_FLAG(name)},
    static const struct {
        const char *name;
        uint64_t flag;
    } all[] = {EACH_SHADER_FLAG(X)};
#undef X
    StringVec names = {0};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        if (feature_bits(flags & all[i].flag))
            vec_push(arena, &names,
                     all[i].flag == SHADER_FLAG(LOW_PRECISION) && (flags & SHADER_FLAG(NATIVE_16_BITS))
                         ? "NATIVE_16_BITS"
                         : all[i].name);
    return names;
}

static uint64_t flags_of_type(const DxType *type) {
    if (type->kind == DX_POINTER)
        return FLAG_IF(type->size == DX_SHARED_SPACE, NEEDS_GROUP);
    if (type->size == 32 || (type->kind != DX_INTEGER && type->kind != DX_FLOAT))
        return 0;
    return type->size == 64 ? (type->kind == DX_FLOAT ? SHADER_FLAG(DOUBLES) : SHADER_FLAG(INT64))
                            : FLAG_IF(type->size == 16, LOW_PRECISION);
}

static uint64_t flags_of_types(const DxValue *instruction) {
    if (instruction->kind == DX_EXTRACT_ELEMENT || instruction->kind == DX_INSERT_ELEMENT)
        return 0;
    uint64_t flags = flags_of_type(instruction->type);
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        flags |= flags_of_type(instruction->operands[i]->type);
    DxKind kind = instruction->kind;
    uint64_t bits = instruction->bits;
    if (flags & SHADER_FLAG(DOUBLES))
        flags |= FLAG_IF((kind == DX_BINARY && bits == DX_SDIV) || (kind == DX_CALL && bits == DXOP_FMA) ||
                             (kind == DX_CAST && bits >= DX_FPTOUI && bits <= DX_SITOFP),
                         DOUBLE_EXTENSIONS);
    if (flags & SHADER_FLAG(INT64))
        flags |= FLAG_IF(kind == DX_ATOMIC || kind == DX_COMPARE_EXCHANGE, SHARED_ATOMIC_64);
    return flags;
}

static uint64_t flags_of_offsets(DxValue *const *offsets) {
    return FLAG_IF(!dx_is_constant(offsets[0]) || !dx_is_constant(offsets[1]) || !dx_is_constant(offsets[2]),
                   ADVANCED_TEXTURES);
}

static uint64_t flags_of_clamp(const Program *program, const DxValue *call) {
    const DxValue *clamp = call->operands[call->operand_count - 1];
    bool is_absent = clamp->kind == DX_UNDEF || (clamp->kind == DX_SCALAR && dx_real_value(clamp) == 0);
    return FLAG_IF(!is_absent && program->validator >= 108, TILED_RESOURCES);
}

static uint64_t flags_of_load(const Program *program, const Binding *binding) {
    // The validator cannot see through an array of a library before handles had annotations.
    if (binding->register_class != REGISTER_U ||
        (program->is_library && program->model < 66 && binding->resource->array_length))
        return 0;
    bool has_several_channels = binding->resource->kind == RESOURCE_TEXTURE && binding_channels(binding) > 1;
    return FLAG_IF(has_several_channels || program->validator == 100, TYPED_UAV_LOADS);
}

// The validator takes an element of a library's array to be from a heap.
static uint64_t flags_of_atomic(const Program *program, Binding *binding, const DxValue *call) {
    if (call->type->size != 64)
        return 0;
    binding->has_atomic_64 =
        !binding->resource->is_from_heap && !(program->is_library && binding->resource->array_length);
    return FLAG_IF(binding->resource->kind == RESOURCE_TEXTURE, TYPED_ATOMIC_64) |
           FLAG_IF(!binding->has_atomic_64, HEAP_ATOMIC_64);
}

static uint64_t flags_of_handle(const Program *program, const Binding *binding) {
    if (!binding || binding->register_class != REGISTER_U)
        return 0;
    return FLAG_IF(program->model >= 67, UNALIASED_RESOURCES) |
           FLAG_IF(binding->resource->is_multisampled, WRITABLE_MULTISAMPLING);
}

static uint64_t flags_of_call(Program *program, const DxValue *call) {
    DxValue *const *operands = call->operands;
    DxOp op = dx_op_of(call);
    const Map *bindings = &program->binding_of_handle;
    switch (op) {
    case DXOP_IS_MAPPED: return SHADER_FLAG(TILED_RESOURCES);
    case DXOP_MSAD: return SHADER_FLAG(MSAD);
    case DXOP_INNER_COVERAGE: return SHADER_FLAG(INNER_COVERAGE);
    case DXOP_VIEW_ID: return SHADER_FLAG(VIEW_ID);
    case DXOP_ALLOCATE_QUERY:
    case DXOP_ALLOCATE_QUERY_2:
    case DXOP_GEOMETRY_INDEX: return SHADER_FLAG(RAY_TRACING_1_1);
    case DXOP_ATTRIBUTE_AT_VERTEX: return SHADER_FLAG(BARYCENTRICS);
    case DXOP_FEEDBACK:
    case DXOP_FEEDBACK_BIAS:
    case DXOP_FEEDBACK_LEVEL:
    case DXOP_FEEDBACK_GRAD: return FLAG_IF(program->validator >= 109, SAMPLER_FEEDBACK);
    case DXOP_START_VERTEX:
    case DXOP_START_INSTANCE: return SHADER_FLAG(COMMAND_INFO);
    case DXOP_TEXTURE_LOAD:
        return flags_of_load(program, map_get(bindings, operands[1])) |
               flags_of_offsets(operands + LOAD_OFFSET_OPERAND);
    case DXOP_BUFFER_LOAD: return flags_of_load(program, map_get(bindings, operands[1]));
    case DXOP_ATOMIC:
    case DXOP_COMPARE_EXCHANGE: return flags_of_atomic(program, map_get(bindings, operands[1]), call);
    case DXOP_SAMPLE_LEVEL:
    case DXOP_SAMPLE_CMP_LEVEL_ZERO: return flags_of_offsets(operands + SAMPLE_OFFSET_OPERAND);
    case DXOP_SAMPLE:
    case DXOP_SAMPLE_BIAS:
    case DXOP_SAMPLE_GRAD:
    case DXOP_SAMPLE_CMP:
    case DXOP_SAMPLE_CMP_GRAD:
    case DXOP_SAMPLE_CMP_BIAS:
        return flags_of_offsets(operands + SAMPLE_OFFSET_OPERAND) | flags_of_clamp(program, call) |
               FLAG_IF(op == DXOP_SAMPLE_CMP_GRAD || op == DXOP_SAMPLE_CMP_BIAS, COMPARE_GRADIENT_OR_BIAS);
    case DXOP_TEXTURE_STORE_SAMPLE:
    case DXOP_SAMPLE_CMP_LEVEL:
    case DXOP_GATHER_RAW: return SHADER_FLAG(ADVANCED_TEXTURES);
    case DXOP_CREATE_HANDLE_FROM_HEAP:
        return operands[2]->bits ? SHADER_FLAG(SAMPLER_HEAP) : SHADER_FLAG(RESOURCE_HEAP);
    case DXOP_CREATE_HANDLE:
    case DXOP_ANNOTATE_HANDLE: return flags_of_handle(program, map_get(bindings, call));
    default:
        return FLAG_IF(dxop_is_wave(op), WAVES) |
               FLAG_IF(is_barrier(op) && barrier_needs(call).needs_group, NEEDS_GROUP);
    }
}

PackedElement *accessed_element(const Shader *shader, const DxValue *instruction) {
    uint32_t index;
    switch (dx_op_of(instruction)) {
    case DXOP_LOAD_INPUT:
    case DXOP_EVAL_SNAPPED:
    case DXOP_EVAL_SAMPLE:
    case DXOP_EVAL_CENTROID:
    case DXOP_ATTRIBUTE_AT_VERTEX: index = SIGNATURE_INPUT; break;
    case DXOP_STORE_OUTPUT:
    case DXOP_STORE_VERTEX_OUTPUT:
    case DXOP_LOAD_OUTPUT_POINT: index = SIGNATURE_OUTPUT; break;
    case DXOP_LOAD_PATCH_CONSTANT:
    case DXOP_STORE_PATCH_CONSTANT:
    case DXOP_STORE_PRIMITIVE_OUTPUT: index = SIGNATURE_PATCH; break;
    default: return NULL;
    }
    const Signature *signature = &shader->signatures.of[index];
    return instruction->operands[1]->bits < signature->count
               ? &signature->items[instruction->operands[1]->bits]
               : NULL;
}

static void note_call(const Program *program, Shader *shader, const DxValue *call) {
    DxOp op = dx_op_of(call);
    PackedElement *element = accessed_element(shader, call);
    if (element) {
        uint32_t column_bit = 1U << call->operands[3]->bits;
        element->used_mask |= column_bit;
        element->indexed_mask |= dx_is_constant(call->operands[2]) ? 0 : column_bit;
    }
    // A linker can rewrite these for older shader models.
    bool is_rewritable = op == DXOP_RAW_LOAD || op == DXOP_RAW_STORE ||
                         op == DXOP_CREATE_HANDLE_FOR_LIBRARY || op == DXOP_QUAD_VOTE ||
                         (op == DXOP_ANNOTATE_HANDLE && program->validator != 106);
    uint32_t model = is_rewritable ? 60 : dxop_info(op)->shader_model, kinds = dxop_info(op)->shader_kinds;
    if ((op == DXOP_ATOMIC || op == DXOP_COMPARE_EXCHANGE) && call->type->size == 64)
        model = 66;
    if (is_barrier(op) && program->validator >= 105) {
        model = barrier_needs(call).shader_model;
        kinds = barrier_needs(call).shader_kinds;
    }
    if (dxop_takes_derivatives(op) && program->validator < 108)
        kinds = IN_PIXEL_OR_LIBRARY;
    shader->least_model = model > shader->least_model ? model : shader->least_model;
    shader->shader_kinds &= kinds;
}

// A row that is not constant counts as the first of its array.
static void note_constant_read(Program *program, const DxValue *member) {
    const DxValue *load = member->operands[0], *row = load->operands[2];
    if (row->kind == DX_BINARY && row->bits == DX_ADD)
        row = row->operands[1];
    Binding *binding = map_get(&program->binding_of_handle, load->operands[1]);
    uint64_t word = (row->kind == DX_SCALAR ? row->bits * 4 : 0) +
                    member->bits * dx_size_of(&program->dx, member->type) / 4;
    if (!binding->read_words.count)
        bytes_append_zeros(program->arena, &binding->read_words, binding_size(program, binding) / 4 + 1);
    if (word < binding->read_words.count)
        binding->read_words.items[word] = true;
}

static void note_shared_memory(Program *program, Shader *shader, const DxValue *instruction, Map *counted) {
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const DxValue *base = instruction->operands[i];
        if (base->kind == DX_CONSTANT_GEP)
            base = base->operands[0];
        if (base->kind == DX_GLOBAL && base->type->size == DX_SHARED_SPACE && !map_get(counted, base)) {
            map_put(program->arena, counted, base, base);
            shader->shared_size += dx_size_of(&program->dx, base->type->element);
        }
    }
}

static void collect_from_function(Program *program, Shader *shader, const DxSymbol *function) {
    Map counted = {0};
    each_dx_instruction(instruction, function) {
        uint64_t flags = flags_of_types(instruction);
        if (flags & SHADER_FLAG(NEEDS_GROUP))
            note_shared_memory(program, shader, instruction, &counted);
        if (dx_op_of(instruction)) {
            flags |= flags_of_call(program, instruction) |
                     FLAG_IF(dxop_takes_derivatives(dx_op_of(instruction)), DERIVATIVES);
            note_call(program, shader, instruction);
        } else if (instruction->kind == DX_EXTRACT_VALUE &&
                   dx_op_of(instruction->operands[0]) == DXOP_CBUFFER_LOAD) {
            note_constant_read(program, instruction);
        }
        // The validator lets the last such sample decide this flag.
        DxOp op = dx_op_of(instruction);
        if (op == DXOP_SAMPLE || op == DXOP_SAMPLE_BIAS || op == DXOP_SAMPLE_GRAD || op == DXOP_SAMPLE_CMP)
            shader->flags &= ~SHADER_FLAG(COMPARE_GRADIENT_OR_BIAS);
        shader->flags |= flags;
        program->instruction_count++;
    }
}

static bool has_array_index(const Signature *signature) {
    return signature_has(signature, SV_VIEWPORT_ARRAY_INDEX) ||
           signature_has(signature, SV_RENDER_TARGET_ARRAY_INDEX);
}

static uint64_t flags_of_signatures(const Program *program, const Shader *shader) {
    const Signature *inputs = &shader->signatures.of[SIGNATURE_INPUT],
                    *outputs = &shader->signatures.of[SIGNATURE_OUTPUT];
    Stage stage = shader->entry->stage;
    bool is_tessellation = stage == STAGE_HULL || stage == STAGE_DOMAIN;
    bool reads_index = (stage == STAGE_GEOMETRY || (is_tessellation && program->validator >= 104)) &&
                       has_array_index(inputs);
    bool writes_index = (stage == STAGE_VERTEX || is_tessellation) && has_array_index(outputs);
    return FLAG_IF(reads_index || writes_index, EARLY_ARRAY_INDEX) |
           FLAG_IF(signature_has(inputs, SV_SHADING_RATE) || signature_has(outputs, SV_SHADING_RATE),
                   SHADING_RATE) |
           FLAG_IF(signature_has(inputs, SV_BARYCENTRICS), BARYCENTRICS) |
           FLAG_IF(signature_has(outputs, SV_STENCIL_REF), STENCIL_REF);
}

static uint64_t flags_of_options(const Program *program) {
    const Options *options = program->module->options;
    return FLAG_IF(program->dx.has_native_16_bits, NATIVE_16_BITS) |
           FLAG_IF(options->opt_level == OPT_NONE, UNOPTIMIZED) |
           FLAG_IF(options->all_resources_bound, ALL_RESOURCES_BOUND);
}

static void collect_from_shader(Program *program, Shader *shader, const DxSymbol *function) {
    shader->least_model = 60;
    shader->shader_kinds = IN_ANY;
    shader->flags =
        (function == shader->function ? flags_of_signatures(program, shader) : 0) | flags_of_options(program);
    collect_from_function(program, shader, function);
    Stage stage = shader->entry->stage;
    if (stage_has(stage, MESH_PIPELINE) && (shader->flags & SHADER_FLAG(DERIVATIVES)))
        shader->flags |= SHADER_FLAG(MESH_DERIVATIVES);
    if (program->validator < 108)
        shader->flags &= ~(SHADER_FLAG(DERIVATIVES) | SHADER_FLAG(NEEDS_GROUP));
    if (program->validator < 106)
        shader->flags &= ~SHADER_FLAG(BARYCENTRICS);
}

static uint64_t flags_of_resources(const Program *program) {
    uint64_t flags = 0, uav_count = 0;
    for (RegisterClass class = REGISTER_T; class <= REGISTER_U; class++) {
        vec_each(binding, &program->tables[class]) {
            DxResourceKind kind = (*binding)->kind;
            flags |= FLAG_IF(kind == DXR_RAW_BUFFER || kind == DXR_STRUCTURED_BUFFER, RAW_BUFFERS) |
                     FLAG_IF((*binding)->resource->is_rasterizer_ordered, ORDERED_VIEWS);
            if (program->validator < 108)
                flags |= flags_of_handle(program, *binding);
            if (class == REGISTER_U)
                uav_count += program->validator < 106 ? 1 : register_count((*binding)->resource);
        }
    }
    uint32_t kind = 1U << program->kind;
    bool is_unusual_stage = program->validator < 108
                                ? program->kind != KIND_COMPUTE && program->kind != KIND_PIXEL
                                : kind & (IN_VERTEX | IN_PRIMITIVES);
    return flags | FLAG_IF(uav_count > FEW_UAVS, MANY_UAVS) |
           FLAG_IF(uav_count && is_unusual_stage, UAVS_AT_EVERY_STAGE);
}

void collect_usage(Program *program) {
    program->flags = flags_of_options(program) | flags_of_resources(program);
    vec_each(shader, &program->shaders) {
        if (shader->patch_function) {
            shader->patch_usage = arena_copy(program->arena, shader, sizeof *shader);
            collect_from_shader(program, shader->patch_usage, shader->patch_function);
        }
        collect_from_shader(program, shader, shader->function);
        uint64_t flags = shader->flags | (shader->patch_usage ? shader->patch_usage->flags : 0);
        if (!program->is_library)
            shader->flags = flags;
        program->flags |= flags & ~(SHADER_FLAG(DERIVATIVES) | SHADER_FLAG(NEEDS_GROUP));
    }
    bool may_alias = program->module->options->resources_may_alias;
    vec_each(binding, &program->tables[REGISTER_U])
        may_alias |= (*binding)->resource->may_alias;
    if (may_alias)
        program->flags &= ~SHADER_FLAG(UNALIASED_RESOURCES);
}
