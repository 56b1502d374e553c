// Reports at their source lines the faults for which the validator would refuse a program.
#include "targets/dxil/program.h"

enum {
    STATUS_MEMBER = 4,
    MOST_THREADS = 1024,
    MOST_THREADS_DEEP = 64,
    MOST_MESH_THREADS = 128,
    MOST_SHARED_BYTES = 32768,
    MOST_MESH_SHARED_BYTES = 28672,
    MOST_PAYLOAD_BYTES = 16384,
    MOST_MESH_OUTPUTS = 256,
    MOST_GEOMETRY_SCALARS = 1024,
    MOST_CONTROL_POINTS = 32,
    MOST_GEOMETRY_INSTANCES = 32,
};

uint32_t model_for_flags(uint64_t flags) {
    static const struct {
        uint64_t flags;
        uint32_t model;
    } needs[] = {
        {SHADER_FLAG(COMPARE_GRADIENT_OR_BIAS) | SHADER_FLAG(COMMAND_INFO), 68},
        {SHADER_FLAG(ADVANCED_TEXTURES) | SHADER_FLAG(WRITABLE_MULTISAMPLING), 67},
        {SHADER_FLAG(TYPED_ATOMIC_64) | SHADER_FLAG(SHARED_ATOMIC_64) | SHADER_FLAG(HEAP_ATOMIC_64) |
             SHADER_FLAG(RESOURCE_HEAP) | SHADER_FLAG(SAMPLER_HEAP),
         66},
        {SHADER_FLAG(RAY_TRACING_1_1), 65},
        {SHADER_FLAG(SHADING_RATE), 64},
        {SHADER_FLAG(VIEW_ID) | SHADER_FLAG(BARYCENTRICS), 61},
    };
    for (size_t i = 0; i < COUNT_OF(needs); i++)
        if (flags & needs[i].flags)
            return needs[i].model;
    return 60;
}

static void check_limit(Program *program, const Shader *shader, const char *what, uint64_t amount,
                        uint32_t limit) {
    if (amount > limit)
        report_error(program->module->diagnostics, shader->entry->location,
                     "'%s' has %llu %s, and Direct3D allows %u", shader->entry->name,
                     (unsigned long long)amount, what, limit);
}

static void check_model(Program *program, const Shader *shader, const char *what, uint32_t model) {
    if (model > program->model)
        report_error(program->module->diagnostics, shader->entry->location, "%s needs shader model 6.%u",
                     what, model % 10);
}

static void check_group(Program *program, const Shader *shader) {
    const EntryPoint *entry = shader->entry;
    const uint32_t *size = entry->group_size;
    uint64_t threads = (uint64_t)size[0] * size[1] * size[2];
    if (!threads)
        report_error(program->module->diagnostics, entry->location, "'%s' has no threads in its group",
                     entry->name);
    check_limit(program, shader, "threads in its group", threads,
                entry->stage == STAGE_COMPUTE ? MOST_THREADS : MOST_MESH_THREADS);
    check_limit(program, shader, "threads along z", size[2], MOST_THREADS_DEEP);
    check_limit(program, shader, "bytes of group shared memory", shader->shared_size,
                entry->stage == STAGE_MESH ? MOST_MESH_SHARED_BYTES : MOST_SHARED_BYTES);
    check_limit(program, shader, "bytes of payload", shader->payload_size, MOST_PAYLOAD_BYTES);
    if (entry->wave_size_min)
        check_model(program, shader, "this WaveSize", most_lanes(entry) > entry->wave_size_min ? 68 : 66);
}

static void check_element(Program *program, const PackedElement *element, bool is_output) {
    Diagnostics *diagnostics = program->module->diagnostics;
    Location at = element->source->location;
    if (is_output && element->kind == SV_POSITION && element->used_mask != 0xf)
        report_error(diagnostics, at, "not all components of SV_Position are written");
    if (element->kind == SV_POSITION && (element->columns != 4 || !scalar_is_float(element->source->scalar)))
        report_error(diagnostics, at, "SV_Position must be a float4");
    bool may_have_rows = element->treatment == TREAT_ARBITRARY || element->treatment == TREAT_CLIP_OR_CULL ||
                         element->treatment == TREAT_TESS_FACTOR;
    if (!may_have_rows && element->rows > 1)
        report_error(diagnostics, at, "%s cannot be an array", element->name);
}

static void check_tess_factors(Program *program, const Shader *shader) {
    static const uint8_t edges[] = {0, 2, 3, 4}, insides[] = {0, 0, 1, 2}; // by TessDomain
    uint32_t edge_count = 0, inside_count = 0;
    vec_each(element, &shader->signatures.of[SIGNATURE_PATCH]) {
        edge_count += element->kind == SV_TESS_FACTOR ? element->rows : 0;
        inside_count += element->kind == SV_INSIDE_TESS_FACTOR ? element->rows : 0;
    }
    TessDomain domain = shader->entry->domain;
    if (edge_count != edges[domain] || inside_count != insides[domain])
        report_error(program->module->diagnostics, shader->entry->location,
                     "this domain needs %u SV_TessFactor and %u SV_InsideTessFactor values", edges[domain],
                     insides[domain]);
}

static void check_geometry(Program *program, const Shader *shader) {
    uint32_t scalars[STREAM_COUNT] = {0};
    vec_each(element, &shader->signatures.of[SIGNATURE_OUTPUT])
        scalars[element->source->stream] += element->rows * element->columns;
    for (uint32_t stream = 0; stream < STREAM_COUNT; stream++)
        check_limit(program, shader, "output scalars in all",
                    (uint64_t)scalars[stream] * shader->entry->max_vertices, MOST_GEOMETRY_SCALARS);
    check_limit(program, shader, "instances", shader->entry->instance_count, MOST_GEOMETRY_INSTANCES);
}

static void check_entry_point(Program *program, const Shader *shader) {
    const EntryPoint *entry = shader->entry;
    if (1U << shader_kind(entry->stage) & IN_GROUPS)
        check_group(program, shader);
    else if (shader->shared_size && entry->stage != STAGE_LIBRARY)
        report_error(program->module->diagnostics, entry->location, "this stage has no group shared memory");
    for (uint32_t i = 0; i < SIGNATURE_COUNT; i++)
        vec_each(element, &shader->signatures.of[i])
            check_element(program, element, i == SIGNATURE_OUTPUT);
    if (entry->stage == STAGE_HULL)
        check_tess_factors(program, shader);
    if (entry->stage == STAGE_GEOMETRY)
        check_geometry(program, shader);
    if (entry->stage == STAGE_MESH) {
        check_limit(program, shader, "vertices", entry->max_vertices, MOST_MESH_OUTPUTS);
        check_limit(program, shader, "primitives", entry->max_primitives, MOST_MESH_OUTPUTS);
    }
    check_limit(program, shader, "input control points", entry->input_control_points, MOST_CONTROL_POINTS);
    check_limit(program, shader, "output control points", entry->output_control_points, MOST_CONTROL_POINTS);
}

static const char *problem_with_offsets(const Program *program, DxValue *const *offsets) {
    for (uint32_t i = 0; i < 3; i++) {
        if (!dx_is_constant(offsets[i]) && program->model < 67)
            return "a texture offset must be a constant before shader model 6.7";
        if (offsets[i]->kind == DX_SCALAR &&
            (dx_signed_value(offsets[i]) < -8 || dx_signed_value(offsets[i]) > 7))
            return "a texture offset must be from -8 to 7";
    }
    return NULL;
}

static const char *problem_with_sampling(Program *program, const DxValue *call, bool compares,
                                         bool is_gather) {
    const Binding *sampler = map_get(&program->binding_of_handle, call->operands[2]);
    if (sampler->kind != DXR_SAMPLER || sampler->resource->is_comparison != compares)
        return compares ? "comparing needs a SamplerComparisonState" : "this needs a SamplerState";
    if (is_gather)
        return NULL;
    if (call->type->members[0]->kind != DX_FLOAT && (compares || program->model < 67))
        return "sampling an integer texture needs shader model 6.7, and cannot compare";
    return problem_with_offsets(program, call->operands + SAMPLE_OFFSET_OPERAND);
}

static const char *problem_with_derivatives(const Program *program, const EntryPoint *entry) {
    if (!(1U << shader_kind(entry->stage) & IN_GROUPS))
        return NULL;
    const uint32_t *size = entry->group_size;
    bool has_quads = size[1] == 1 && size[2] == 1 ? size[0] % 4 == 0 : size[0] % 2 == 0 && size[1] % 2 == 0;
    return program->model < 66 ? "derivatives outside pixel shaders need shader model 6.6"
           : !has_quads
               ? "derivatives need a group of whole quads: a multiple of 4 by 1 by 1, or even in x and y"
               : NULL;
}

static const char *problem_with_call(Program *program, const Shader *shader, const DxValue *call) {
    DxOp op = dx_op_of(call);
    const DxOpInfo *info = dxop_info(op);
    uint32_t kind = 1U << shader_kind(shader->entry->stage);
    bool is_wide_atomic = (op == DXOP_ATOMIC || op == DXOP_COMPARE_EXCHANGE) && call->type->size == 64;
    uint32_t model = is_wide_atomic ? 66 : info->shader_model;
    if (model > program->model)
        return arena_printf(program->arena, "this operation (%s) needs shader model 6.%u", info->function,
                            model % 10);
    if (!(info->shader_kinds & kind) && kind != IN_EXPORTS)
        return arena_printf(program->arena, "this operation (%s) is not available in this stage",
                            info->function);
    if (dxop_takes_derivatives(op) && problem_with_derivatives(program, shader->entry))
        return problem_with_derivatives(program, shader->entry);
    const PackedElement *element = accessed_element(shader, call);
    if (element && call->operands[2]->kind == DX_SCALAR && call->operands[2]->bits >= element->rows)
        return "the index is outside the array";
    switch (op) {
    case DXOP_SAMPLE:
    case DXOP_SAMPLE_BIAS:
    case DXOP_SAMPLE_LEVEL:
    case DXOP_SAMPLE_GRAD: return problem_with_sampling(program, call, false, false);
    case DXOP_SAMPLE_CMP:
    case DXOP_SAMPLE_CMP_LEVEL_ZERO:
    case DXOP_SAMPLE_CMP_LEVEL:
    case DXOP_SAMPLE_CMP_GRAD:
    case DXOP_SAMPLE_CMP_BIAS: return problem_with_sampling(program, call, true, false);
    case DXOP_GATHER:
    case DXOP_GATHER_CMP: return problem_with_sampling(program, call, op == DXOP_GATHER_CMP, true);
    case DXOP_TEXTURE_LOAD: return problem_with_offsets(program, call->operands + LOAD_OFFSET_OPERAND);
    case DXOP_IS_MAPPED:
        return call->operands[1]->kind == DX_EXTRACT_VALUE && call->operands[1]->bits == STATUS_MEMBER
                   ? NULL
                   : "this must be the status that one load or sample gave";
    case DXOP_BARRIER:
        return call->operands[1]->bits == BARRIER_DEVICE_MEMORY || (kind & (IN_GROUPS | IN_EXPORTS))
                   ? NULL
                   : "a stage without groups can only have a device memory barrier";
    case DXOP_EVAL_SNAPPED:
    case DXOP_EVAL_SAMPLE:
    case DXOP_EVAL_CENTROID:
        return element && element->kind != SV_POSITION && element->interpolation > INTERPOLATE_CONSTANT
                   ? NULL
                   : "only an interpolated input other than SV_Position can be evaluated";
    case DXOP_ATTRIBUTE_AT_VERTEX:
        return element && element->interpolation == INTERPOLATE_CONSTANT
                   ? NULL
                   : "the input must be declared nointerpolation";
    default: return NULL;
    }
}

// Whether a counter goes both up and down.
static bool changes_direction(Program *program, const DxValue *call) {
    Binding *binding = map_get(&program->binding_of_handle, call->operands[1]);
    bool changes = binding->counter_step && binding->counter_step != call->operands[2];
    binding->counter_step = call->operands[2];
    return changes && !program->is_library;
}

static void check_function(Program *program, const Shader *shader, const DxSymbol *function) {
    bool returns = false;
    each_dx_instruction(instruction, function) {
        const char *problem =
            instruction->kind == DX_CALL ? problem_with_call(program, shader, instruction) : NULL;
        if (dx_op_of(instruction) == DXOP_UPDATE_COUNTER && changes_direction(program, instruction))
            problem = "a shader may increment or decrement a buffer's counter, but not both";
        if (problem) {
            report_error_at(program->module, instruction->origin, "%s", problem);
            return;
        }
        returns |= instruction->kind == DX_RETURN;
    }
    if (!returns)
        report_error(program->module->diagnostics, shader->entry->location, "'%s' has a loop that never ends",
                     shader->entry->name);
}

void check_shader(Program *program, const Shader *shader) {
    uint32_t error_count = program->module->diagnostics->error_count;
    check_entry_point(program, shader);
    check_function(program, shader, shader->function);
    if (shader->patch_function)
        check_function(program, shader, shader->patch_function);
    if (program->module->diagnostics->error_count == error_count)
        check_model(program, shader, "a feature that this entry point uses", model_for_flags(shader->flags));
}
