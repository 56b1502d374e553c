// Reports the faults of an entry point's properties and signatures for which the validator would refuse it.
#include "targets/dxil/program.h"

#include <string.h>

enum {
    MOST_NAME_LENGTH = 64,
    MOST_HULL_SCALARS = 3968,
    MOST_MESH_OUTPUT_BYTES = 32768,
    MOST_MESH_BYTES = 48128,
    MESH_GRAIN = 32,
    LEAST_LANES = 4,
    MOST_LANES = 128,
    MOST_TESS_FACTOR = 64,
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
        {SHADER_FLAG(RAY_TRACING_1_1) | SHADER_FLAG(SAMPLER_FEEDBACK), 65},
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

static void require(Program *program, const Shader *shader, bool holds, const char *rule) {
    if (!holds)
        report_error(program->module->diagnostics, shader->entry->location, "%s", rule);
}

static bool is_wave_size(uint32_t lanes) {
    return !lanes || (lanes >= LEAST_LANES && lanes <= MOST_LANES && !(lanes & (lanes - 1)));
}

void check_model(Program *program, const Shader *shader, const char *what, uint32_t model) {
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
                stage_has(entry->stage, MESH_PIPELINE) ? MOST_MESH_THREADS : MOST_THREADS);
    check_limit(program, shader, "threads along z", size[2],
                stage_has(entry->stage, MESH_PIPELINE) ? MOST_MESH_THREADS : MOST_THREADS_DEEP);
    check_limit(program, shader, "bytes of group shared memory", shader->shared_size,
                entry->stage == STAGE_MESH ? MOST_MESH_SHARED_BYTES : MOST_SHARED_BYTES);
    check_limit(program, shader, "bytes of payload", shader->payload_size, MOST_PAYLOAD_BYTES);
    uint32_t preferred = entry->wave_size_preferred;
    require(program, shader,
            is_wave_size(entry->wave_size_min) && is_wave_size(entry->wave_size_max) &&
                is_wave_size(preferred),
            "a wave size must be a power of two from 4 to 128");
    require(program, shader,
            (!entry->wave_size_max || entry->wave_size_max >= entry->wave_size_min) &&
                (!preferred || (preferred >= entry->wave_size_min && preferred <= most_lanes(entry))),
            "WaveSize takes the least size, the greatest, and one between them");
    if (entry->wave_size_min)
        check_model(program, shader, "this WaveSize", most_lanes(entry) > entry->wave_size_min ? 68 : 66);
}

// NULL if the element has a type that its system value allows.
static const char *required_type(const PackedElement *element) {
    bool is_float = scalar_is_float(element->source->scalar);
    bool is_unsigned = element->component == COMPONENT_U32 ||
                       (element->component == COMPONENT_U16 && element->kind != SV_COVERAGE);
    switch (element->kind) {
    case SV_NONE:
    case SV_TARGET: return NULL;
    case SV_POSITION: return is_float && element->columns == 4 ? NULL : "a float4";
    case SV_BARYCENTRICS:
        return is_float && element->columns == 3 && !element->source->is_flat ? NULL
                                                                              : "an interpolated float3";
    case SV_CLIP_DISTANCE:
    case SV_CULL_DISTANCE:
    case SV_TESS_FACTOR:
    case SV_INSIDE_TESS_FACTOR: return is_float ? NULL : "made of floats";
    case SV_DEPTH:
    case SV_DEPTH_LESS_EQUAL:
    case SV_DEPTH_GREATER_EQUAL: return is_float && element->columns == 1 ? NULL : "a float";
    case SV_CULL_PRIMITIVE:
        return element->component == COMPONENT_I1 && element->columns == 1 ? NULL : "a bool";
    case SV_IS_FRONT_FACE:
        return (element->component == COMPONENT_U32 || element->component == COMPONENT_I32) &&
                       element->columns == 1
                   ? NULL
                   : "a bool";
    default: return is_unsigned && element->columns == 1 ? NULL : "a uint";
    }
}

static void check_element(Program *program, const PackedElement *element, bool is_output) {
    Diagnostics *diagnostics = program->module->diagnostics;
    Location at = element->source->location;
    bool is_numbered = element->kind == SV_NONE || element->treatment == TREAT_CLIP_OR_CULL;
    if (required_type(element))
        report_error(diagnostics, at, "%s must be %s", element->name, required_type(element));
    else if (is_output && element->kind == SV_POSITION && element->used_mask != 0xf)
        report_error(diagnostics, at, "not all components of SV_Position are written");
    if (!is_numbered && element->treatment != TREAT_TESS_FACTOR && element->rows > 1)
        report_error(diagnostics, at, "%s cannot be an array", element->name);
    if (!is_numbered && element->kind != SV_TARGET &&
        element->semantic_index > (element->kind == SV_BARYCENTRICS))
        report_error(diagnostics, at, "%s cannot have the index %u", element->name, element->semantic_index);
    if (strlen(element->name) > MOST_NAME_LENGTH)
        report_error(diagnostics, at, "a semantic may have at most %d characters", MOST_NAME_LENGTH);
}

static uint64_t scalar_count(const Signature *signature) {
    uint64_t count = 0;
    vec_each(element, signature)
        count += (uint64_t)element->rows * element->columns;
    return count;
}

static void check_pixel(Program *program, const Shader *shader) {
    const Signature *inputs = &shader->signatures.of[SIGNATURE_INPUT],
                    *outputs = &shader->signatures.of[SIGNATURE_OUTPUT];
    int bounded_depths =
        signature_has(outputs, SV_DEPTH_LESS_EQUAL) + signature_has(outputs, SV_DEPTH_GREATER_EQUAL);
    require(program, shader, bounded_depths + signature_has(outputs, SV_DEPTH) <= 1,
            "a pixel shader may have only one depth output");
    uint32_t barycentrics[2] = {0};
    vec_each(element, inputs)
        barycentrics[element->source->is_noperspective] += element->kind == SV_BARYCENTRICS;
    require(program, shader, barycentrics[0] <= 1 && barycentrics[1] <= 1,
            "of two SV_Barycentrics inputs, exactly one must be noperspective");
    vec_each(element, inputs)
        if (element->kind == SV_POSITION && bounded_depths && !runs_per_sample(inputs) &&
            !element->source->is_centroid)
            report_error(
                program->module->diagnostics, element->source->location,
                "beside a conservative depth output, SV_Position must be declared centroid or sample");
}

static void check_hull(Program *program, const Shader *shader) {
    const EntryPoint *entry = shader->entry;
    bool has_lines = entry->output_primitive == PRIMITIVE_LINE;
    require(program, shader,
            entry->output_primitive == PRIMITIVE_POINT || has_lines == (entry->domain == TESS_DOMAIN_ISOLINE),
            "an isoline domain gives points or lines, and the others points or triangles");
    require(program, shader,
            !entry->max_tess_factor ||
                (entry->max_tess_factor >= 1 && entry->max_tess_factor <= MOST_TESS_FACTOR),
            "maxtessfactor must be from 1 to 64");
    check_limit(program, shader, "scalars in its output control points",
                scalar_count(&shader->signatures.of[SIGNATURE_OUTPUT]) * entry->output_control_points,
                MOST_HULL_SCALARS);
}

static void check_mesh(Program *program, const Shader *shader) {
    const EntryPoint *entry = shader->entry;
    const Signature *vertices = &shader->signatures.of[SIGNATURE_OUTPUT],
                    *primitives = &shader->signatures.of[SIGNATURE_PATCH];
    uint64_t bytes = sizeof(float) * (scalar_count(vertices) * align_up(entry->max_vertices, MESH_GRAIN) +
                                      scalar_count(primitives) * align_up(entry->max_primitives, MESH_GRAIN));
    check_limit(program, shader, "vertices", entry->max_vertices, MOST_MESH_OUTPUTS);
    check_limit(program, shader, "primitives", entry->max_primitives, MOST_MESH_OUTPUTS);
    check_limit(program, shader, "rows of outputs",
                signature_rows(vertices, 0) + signature_rows(primitives, 0), SIGNATURE_ROWS);
    check_limit(program, shader, "bytes of output", bytes, MOST_MESH_OUTPUT_BYTES);
    check_limit(program, shader, "bytes of output and payload", bytes + shader->payload_size,
                MOST_MESH_BYTES);
}

static void check_resources(Program *program, const Shader *shader) {
    vec_each(binding, &program->tables[REGISTER_U]) {
        const Resource *resource = (*binding)->resource;
        if (resource->is_rasterizer_ordered && shader->entry->stage != STAGE_PIXEL)
            report_error(program->module->diagnostics, resource->location,
                         "only a pixel shader can use the rasterizer-ordered '%s'", resource->name);
        if (resource->is_coherent && resource->has_counter)
            report_error(program->module->diagnostics, resource->location,
                         "'%s' cannot be both globallycoherent and counted with", resource->name);
    }
}

static void check_tess_factors(Program *program, const Shader *shader) {
    static const uint8_t edges[] = {0, 2, 3, 4}, insides[] = {0, 0, 1, 2}; // by TessDomain
    uint32_t edge_count = 0, inside_count = 0;
    vec_each(element, &shader->signatures.of[SIGNATURE_PATCH]) {
        edge_count += element->kind == SV_TESS_FACTOR ? element->rows : 0;
        inside_count += element->kind == SV_INSIDE_TESS_FACTOR ? element->rows : 0;
    }
    TessDomain domain = shader->entry->domain;
    bool may_omit = shader->entry->stage == STAGE_DOMAIN;
    if ((edge_count != edges[domain] && (edge_count || !may_omit)) ||
        (inside_count != insides[domain] && (inside_count || !may_omit)))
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
    require(program, shader,
            shader->entry->stream_mask <= 1 || shader->entry->output_primitive == PRIMITIVE_POINT,
            "several streams must all be PointStreams");
    check_limit(program, shader, "vertices", shader->entry->max_vertices, MOST_GEOMETRY_SCALARS);
    check_limit(program, shader, "instances", shader->entry->instance_count, MOST_GEOMETRY_INSTANCES);
}

void check_entry_point(Program *program, const Shader *shader) {
    const EntryPoint *entry = shader->entry;
    if (1U << shader_kind(entry->stage) & IN_GROUPS)
        check_group(program, shader);
    else if (shader->shared_size && entry->stage != STAGE_LIBRARY)
        report_error(program->module->diagnostics, entry->location, "this stage has no group shared memory");
    for (uint32_t i = 0; i < SIGNATURE_COUNT; i++)
        vec_each(element, &shader->signatures.of[i])
            check_element(program, element, i == SIGNATURE_OUTPUT);
    if (entry->stage == STAGE_HULL || entry->stage == STAGE_DOMAIN)
        check_tess_factors(program, shader);
    if (entry->stage == STAGE_HULL)
        check_hull(program, shader);
    if (entry->stage == STAGE_GEOMETRY)
        check_geometry(program, shader);
    if (entry->stage == STAGE_MESH)
        check_mesh(program, shader);
    if (entry->stage == STAGE_PIXEL)
        check_pixel(program, shader);
    if (!program->is_library)
        check_resources(program, shader);
    check_limit(program, shader, "input control points", entry->input_control_points, MOST_CONTROL_POINTS);
    check_limit(program, shader, "output control points", entry->output_control_points, MOST_CONTROL_POINTS);
}
