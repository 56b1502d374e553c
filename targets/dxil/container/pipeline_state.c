// Writes the PSV0 part, from which Direct3D checks a pipeline without reading its bitcode.
#include "targets/dxil/program.h"

#include <string.h>

typedef struct RuntimeInfo {
    union {
        struct {
            uint8_t has_position;
        } vertex;
        struct {
            uint32_t input_points, output_points, domain, output_primitive;
        } hull;
        struct {
            uint32_t input_points, has_position, domain;
        } domain;
        struct {
            uint32_t input_primitive, output_topology, stream_mask, has_position;
        } geometry;
        struct {
            uint8_t writes_depth, runs_per_sample;
        } pixel;
        struct {
            uint32_t shared_size, shared_size_by_view, payload_size;
            uint16_t max_vertices, max_primitives;
        } mesh;
        struct {
            uint32_t payload_size;
        } amplification;
    };
    uint32_t least_lanes, most_lanes;
    uint8_t kind, uses_view_id; // from validator 1.1
    union {
        uint16_t max_vertices;
        struct {
            uint8_t patch_rows, mesh_topology;
        };
    };
    uint8_t element_counts[SIGNATURE_COUNT], input_rows, output_rows[STREAM_COUNT];
    uint32_t group_size[3]; // from 1.6
    uint32_t entry_name;    // from 1.8
} RuntimeInfo;

typedef struct BindingRecord {
    uint32_t type, space, first_register, last_register;
    uint32_t kind, has_atomic_64; // from 1.6
} BindingRecord;

typedef struct ElementRecord {
    uint32_t name, indices;
    uint8_t rows, row, columns_and_column, kind, component_type, interpolation, indexed_mask_and_stream,
        reserved;
} ElementRecord;

enum { TYPE_SAMPLER = 1, TYPE_CONSTANTS, TYPE_READ_ONLY, TYPE_WRITABLE = 6, HAS_REGISTER = 0x40 };

bool runs_per_sample(const Signature *inputs) {
    vec_each(element, inputs)
        if (element->interpolation >= INTERPOLATE_SAMPLE || element->kind == SV_SAMPLE_INDEX)
            return true;
    return false;
}

static void describe_stage(RuntimeInfo *info, const Shader *shader) {
    const EntryPoint *entry = shader->entry;
    const Signature *outputs = &shader->signatures.of[SIGNATURE_OUTPUT];
    bool has_position = signature_has(outputs, SV_POSITION);
    switch (entry->stage) {
    case STAGE_VERTEX: info->vertex.has_position = has_position; break;
    case STAGE_HULL:
        info->hull.input_points = entry->input_control_points;
        info->hull.output_points = entry->output_control_points;
        info->hull.domain = entry->domain;
        info->hull.output_primitive = encode_primitive(TESSELLATOR_OUTPUT, entry->output_primitive);
        break;
    case STAGE_DOMAIN:
        info->domain.input_points = entry->input_control_points;
        info->domain.has_position = has_position;
        info->domain.domain = entry->domain;
        break;
    case STAGE_GEOMETRY:
        info->geometry.input_primitive = geometry_input(entry);
        info->geometry.output_topology = encode_primitive(GEOMETRY_OUTPUT, entry->output_primitive);
        info->geometry.stream_mask = entry->stream_mask ? entry->stream_mask : 1;
        info->geometry.has_position = has_position;
        info->max_vertices = entry->max_vertices;
        break;
    case STAGE_PIXEL:
        info->pixel.writes_depth = signature_has(outputs, SV_DEPTH) ||
                                   signature_has(outputs, SV_DEPTH_LESS_EQUAL) ||
                                   signature_has(outputs, SV_DEPTH_GREATER_EQUAL);
        info->pixel.runs_per_sample = runs_per_sample(&shader->signatures.of[SIGNATURE_INPUT]);
        break;
    case STAGE_MESH:
        info->mesh.shared_size = shader->shared_size;
        info->mesh.payload_size = shader->payload_size;
        info->mesh.max_vertices = entry->max_vertices;
        info->mesh.max_primitives = entry->max_primitives;
        info->mesh_topology = encode_primitive(MESH_OUTPUT, entry->output_primitive);
        break;
    case STAGE_AMPLIFICATION: info->amplification.payload_size = shader->payload_size; break;
    default: break;
    }
}

static void describe_shader(RuntimeInfo *info, const Program *program, const Shader *shader) {
    const EntryPoint *entry = shader->entry;
    const Signature *signatures = shader->signatures.of;
    info->least_lanes = entry->wave_size_min;
    info->most_lanes = entry->wave_size_min ? most_lanes(entry) : UINT32_MAX;
    info->kind = program->kind;
    info->uses_view_id = (shader->flags & SHADER_FLAG(VIEW_ID)) != 0;
    info->patch_rows = signature_rows(&signatures[SIGNATURE_PATCH], 0);
    info->input_rows = signature_rows(&signatures[SIGNATURE_INPUT], 0);
    for (uint32_t i = 0; i < SIGNATURE_COUNT; i++)
        info->element_counts[i] = signatures[i].count;
    for (uint32_t stream = 0; stream < STREAM_COUNT; stream++)
        info->output_rows[stream] = signature_rows(&signatures[SIGNATURE_OUTPUT], stream);
    if (1U << program->kind & IN_GROUPS)
        memcpy(info->group_size, entry->group_size, sizeof info->group_size);
    describe_stage(info, shader);
}

// After each of TYPE_READ_ONLY and TYPE_WRITABLE, which are typed, come raw, structured and counted.
static uint32_t binding_type(const Binding *binding) {
    if (binding->register_class == REGISTER_S || binding->register_class == REGISTER_B)
        return binding->register_class == REGISTER_S ? TYPE_SAMPLER : TYPE_CONSTANTS;
    uint32_t typed = binding->register_class == REGISTER_U ? TYPE_WRITABLE : TYPE_READ_ONLY;
    if (binding->kind == DXR_STRUCTURED_BUFFER)
        return typed + 2 + binding->resource->has_counter;
    return typed + (binding->kind == DXR_RAW_BUFFER || binding->kind == DXR_ACCELERATION_STRUCTURE);
}

static void write_bindings(Program *program, Bytes *part) {
    uint32_t count = 0,
             size = program->validator < 106 ? offsetof(BindingRecord, kind) : sizeof(BindingRecord);
    for (size_t i = 0; i < COUNT_OF(part_order); i++)
        count += program->tables[i].count;
    bytes_append_u32(program->arena, part, count);
    if (count)
        bytes_append_u32(program->arena, part, size);
    for (size_t i = 0; i < COUNT_OF(part_order); i++) {
        vec_each(each, &program->tables[part_order[i]]) {
            const Binding *binding = *each;
            BindingRecord record = {binding_type(binding),
                                    binding->resource->register_space,
                                    binding->resource->register_number,
                                    last_register(binding->resource),
                                    binding->kind,
                                    binding->has_atomic_64};
            bytes_append(program->arena, part, &record, size);
        }
    }
}

typedef struct Tables {
    Bytes strings, elements;
    WordVec indices;
} Tables;

static uint32_t add_string(Arena *arena, Tables *tables, const char *text) {
    uint32_t offset = tables->strings.count;
    bytes_append(arena, &tables->strings, text, strlen(text) + 1);
    return offset;
}

static uint32_t add_indices(Arena *arena, WordVec *indices, const PackedElement *element) {
    for (uint32_t at = 0; at + element->rows <= indices->count; at++) {
        uint32_t matched = 0;
        while (matched < element->rows && indices->items[at + matched] == semantic_index_at(element, matched))
            matched++;
        if (matched == element->rows)
            return at;
    }
    for (uint32_t i = 0; i < element->rows; i++)
        vec_push(arena, indices, semantic_index_at(element, i));
    return indices->count - element->rows;
}

static void add_element(Program *program, Tables *tables, const PackedElement *element) {
    bool has_register = element->row != UNSET;
    ElementRecord record = {
        .name = element->kind == SV_NONE ? add_string(program->arena, tables, element->name) : 0,
        .indices = add_indices(program->arena, &tables->indices, element),
        .rows = element->rows,
        .row = has_register ? element->row : 0,
        .columns_and_column = element->columns | (has_register ? HAS_REGISTER | element->column << 4 : 0),
        .kind = element->kind,
        .component_type = part_component_type(element, program->validator),
        .interpolation = element->interpolation,
        .indexed_mask_and_stream = element->indexed_mask | element->source->stream << 4,
    };
    bytes_append(program->arena, &tables->elements, &record, sizeof record);
}

static void write_words(Arena *arena, Bytes *part, const WordVec *words) {
    vec_each(word, words)
        bytes_append_u32(arena, part, *word);
}

static void write_tables(Arena *arena, Bytes *part, Tables *tables, const Shader *shader) {
    bytes_append_zeros(arena, &tables->strings, align_up(tables->strings.count, 4) - tables->strings.count);
    bytes_append_u32(arena, part, tables->strings.count);
    bytes_append(arena, part, tables->strings.items, tables->strings.count);
    bytes_append_u32(arena, part, tables->indices.count);
    write_words(arena, part, &tables->indices);
    if (tables->elements.count) {
        bytes_append_u32(arena, part, sizeof(ElementRecord));
        bytes_append(arena, part, tables->elements.items, tables->elements.count);
    }
    vec_each(table, &shader->dependencies)
        write_words(arena, part, &table->on_view);
    vec_each(table, &shader->dependencies)
        write_words(arena, part, &table->on_inputs);
}

Bytes write_pipeline_state(Program *program) {
    Arena *arena = program->arena;
    const Shader *shader = program->shaders.items;
    Tables tables = {0};
    add_string(arena, &tables, "");
    for (uint32_t i = 0; i < SIGNATURE_COUNT; i++)
        vec_each(element, &shader->signatures.of[i])
            add_element(program, &tables, element);
    RuntimeInfo *info = arena_new(arena, RuntimeInfo);
    describe_shader(info, program, shader);
    if (program->validator >= 108)
        info->entry_name = add_string(arena, &tables, shader->function->name);
    uint32_t size = program->validator < 101   ? offsetof(RuntimeInfo, kind)
                    : program->validator < 106 ? offsetof(RuntimeInfo, group_size)
                    : program->validator < 108 ? offsetof(RuntimeInfo, entry_name)
                                               : sizeof *info;
    Bytes part = {0};
    bytes_append_u32(arena, &part, size);
    bytes_append(arena, &part, info, size);
    write_bindings(program, &part);
    if (program->validator >= 101)
        write_tables(arena, &part, &tables, shader);
    return part;
}
