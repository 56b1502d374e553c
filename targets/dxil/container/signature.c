// Sorts an entry point's elements into signatures, and writes them as container parts.
#include "targets/dxil/container/signature.h"

#include "targets/dxil/container/sort_shim.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

// The places in the pipeline that treat semantics differently.
typedef enum Place {
    VERTEX_IN,
    BETWEEN_STAGES, // the vertices that leave a vertex or domain shader, or enter a later one
    PATCH_CONSTANT,
    HULL_IN,
    DOMAIN_IN,
    GEOMETRY_IN,
    GEOMETRY_OUT,
    PIXEL_IN,
    PIXEL_OUT,
    GROUP_IN,
    MESH_VERTEX_OUT,
    MESH_PRIMITIVE_OUT,
} Place;

// One Treatment for each Place.
static const char *const treatments[SV_COUNT] = {
    [SV_NONE] = "AAA...AA..AA",
    [SV_VERTEX_ID] = "S...........",
    [SV_INSTANCE_ID] = "SA....AA....",
    [SV_POSITION] = "ASA...SS..S.",
    [SV_RENDER_TARGET_ARRAY_INDEX] = "ASA...SS...S",
    [SV_VIEWPORT_ARRAY_INDEX] = "ASA...SS...S",
    [SV_CLIP_DISTANCE] = "ACA...CC..C.",
    [SV_CULL_DISTANCE] = "ACA...CC..C.",
    [SV_OUTPUT_CONTROL_POINT_ID] = "...O........",
    [SV_DOMAIN_LOCATION] = "....O.......",
    [SV_PRIMITIVE_ID] = "...OOHGG...S",
    [SV_GS_INSTANCE_ID] = ".....O......",
    [SV_SAMPLE_INDEX] = ".......H....",
    [SV_IS_FRONT_FACE] = "......GG....",
    [SV_COVERAGE] = ".......OU...",
    [SV_INNER_COVERAGE] = ".......O....",
    [SV_TARGET] = "........T...",
    [SV_DEPTH] = "........U...",
    [SV_DEPTH_LESS_EQUAL] = "........U...",
    [SV_DEPTH_GREATER_EQUAL] = "........U...",
    [SV_STENCIL_REF] = "........U...",
    [SV_DISPATCH_THREAD_ID] = ".........O..",
    [SV_GROUP_ID] = ".........O..",
    [SV_GROUP_INDEX] = ".........O..",
    [SV_GROUP_THREAD_ID] = ".........O..",
    [SV_TESS_FACTOR] = "..F.........",
    [SV_INSIDE_TESS_FACTOR] = "..F.........",
    [SV_VIEW_ID] = "O..OOO.O.O..",
    [SV_BARYCENTRICS] = ".......U....",
    [SV_SHADING_RATE] = ".S....SS...S",
    [SV_CULL_PRIMITIVE] = ".......O...U",
    [SV_START_VERTEX_LOCATION] = "O...........",
    [SV_START_INSTANCE_LOCATION] = "O...........",
};

enum { MOST_TARGETS = 8 };

static Place place_of(Stage stage, const SignatureElement *element) {
    if (element->direction == DIRECTION_PATCH)
        return PATCH_CONSTANT;
    if (element->direction == DIRECTION_PRIMITIVE)
        return MESH_PRIMITIVE_OUT;
    bool is_input = element->direction == DIRECTION_INPUT, is_single = is_input && !element->is_per_vertex;
    switch (stage) {
    case STAGE_VERTEX: return is_input ? VERTEX_IN : BETWEEN_STAGES;
    case STAGE_HULL: return is_single ? HULL_IN : BETWEEN_STAGES;
    case STAGE_DOMAIN: return is_single ? DOMAIN_IN : BETWEEN_STAGES;
    case STAGE_GEOMETRY: return is_single ? GEOMETRY_IN : is_input ? BETWEEN_STAGES : GEOMETRY_OUT;
    case STAGE_PIXEL: return is_input ? PIXEL_IN : PIXEL_OUT;
    default: return is_input ? GROUP_IN : MESH_VERTEX_OUT;
    }
}

static Interpolation interpolation_of(Place place, const SignatureElement *element) {
    if (place == VERTEX_IN || place == PATCH_CONSTANT || place == PIXEL_OUT || place == GEOMETRY_IN)
        return INTERPOLATE_UNDEFINED;
    if (place == MESH_PRIMITIVE_OUT || element->is_flat || !scalar_is_float(element->scalar))
        return INTERPOLATE_CONSTANT;
    bool is_noperspective = element->is_noperspective || element->system_value == SV_POSITION;
    if (element->is_sample)
        return is_noperspective ? INTERPOLATE_NOPERSPECTIVE_SAMPLE : INTERPOLATE_SAMPLE;
    if (element->is_centroid)
        return is_noperspective ? INTERPOLATE_NOPERSPECTIVE_CENTROID : INTERPOLATE_CENTROID;
    return is_noperspective ? INTERPOLATE_NOPERSPECTIVE : INTERPOLATE_LINEAR;
}

static PackedElement describe_element(Place place, const SignatureElement *source) {
    Treatment treatment = (Treatment)treatments[source->system_value][place];
    SystemValue kind = treatment == TREAT_ARBITRARY ? SV_NONE : source->system_value;
    bool is_widened_bool = source->scalar == SCALAR_BOOL && kind != SV_CULL_PRIMITIVE;
    return (PackedElement){
        .source = source,
        .name = kind == SV_NONE ? source->semantic : system_value_name(kind),
        .kind = kind,
        .treatment = treatment,
        .component = is_widened_bool ? COMPONENT_U32 : encode_component(source->scalar),
        .interpolation = interpolation_of(place, source),
        .semantic_index = source->semantic_index,
        .rows = source->rows,
        .columns = source->columns,
        .row = source->packed_row,
        .column = source->packed_column,
    };
}

static bool overlap(const PackedElement *a, const PackedElement *b) {
    if (a->source->stream != b->source->stream || strcasecmp(a->name, b->name) != 0)
        return false;
    for (uint32_t i = 0; i < a->rows; i++)
        for (uint32_t j = 0; j < b->rows; j++)
            if (semantic_index_at(a, i) == semantic_index_at(b, j))
                return true;
    return false;
}

static const char *problem_with(const Signature *signature, const PackedElement *element) {
    if (element->treatment == TREAT_FORBIDDEN)
        return "is not allowed here";
    if (scalar_size(element->source->scalar) > 4)
        return "has a 64-bit type, which stages cannot pass to each other";
    if (element->rows > SIGNATURE_ROWS || signature->count > SIGNATURE_ROWS * 4)
        return "does not fit in the signature";
    if (element->treatment == TREAT_TARGET && element->semantic_index + element->rows > MOST_TARGETS)
        return "goes past SV_Target7";
    vec_each(other, signature)
        if (overlap(element, other))
            return "overlaps an earlier one";
    return NULL;
}

// Returns the id of the element, or of its first row: each render target is an element of its own.
static uint32_t add_element(Module *module, Signature *signature, PackedElement element) {
    const char *problem = problem_with(signature, &element);
    if (problem) {
        report_error(module->diagnostics, element.source->location, "the semantic '%s' %s", element.name,
                     problem);
        return UNSET;
    }
    uint32_t first = signature->count, copies = element.treatment == TREAT_TARGET ? element.rows : 1;
    element.rows /= copies;
    const PackedElement whole = {element.source, .semantic_index = element.semantic_index, .rows = copies};
    for (uint32_t i = 0; i < copies; i++) {
        element.semantic_index = semantic_index_at(&whole, i);
        element.id = signature->count;
        if (element.treatment == TREAT_TARGET) {
            element.row = element.semantic_index;
            element.column = 0;
        }
        vec_push(module->arena, signature, element);
    }
    return first;
}

static bool awaits_register(const PackedElement *element) {
    return element->row == UNSET && element->treatment != TREAT_UNPACKED &&
           element->treatment != TREAT_SHADOW;
}

static void assign_rows(Module *module, Signature *signature, bool is_vertex_input) {
    uint32_t next_row = 0, streams = 0;
    vec_each(element, signature) {
        if (is_vertex_input && awaits_register(element) && next_row + element->rows <= SIGNATURE_ROWS) {
            element->row = next_row;
            element->column = 0;
            next_row += element->rows;
        }
        streams |= (uint32_t)(awaits_register(element) && !is_vertex_input) << element->source->stream;
    }
    for (uint32_t stream = 0; stream < STREAM_COUNT; stream++)
        if (streams >> stream & 1)
            pack_signature(module->arena, signature, stream, module->options->pack_optimized);
    vec_each(element, signature)
        if (awaits_register(element))
            report_error(module->diagnostics, element->source->location,
                         "the semantic '%s' does not fit in the signature", element->name);
}

Signatures build_signatures(Module *module, const EntryPoint *entry) {
    Signatures signatures = {.ids = arena_array(module->arena, uint32_t, entry->elements.count)};
    for (uint32_t i = 0; i < entry->elements.count; i++) {
        const SignatureElement *source = &entry->elements.items[i];
        PackedElement element = describe_element(place_of(entry->stage, source), source);
        signatures.ids[i] = UNSET;
        if (!element.name)
            report_error(module->diagnostics, source->location, "'%s' needs a semantic in DXIL",
                         source->name);
        else if (element.treatment != TREAT_OPERATION)
            signatures.ids[i] =
                add_element(module, &signatures.of[signature_index(source->direction)], element);
    }
    for (uint32_t i = 0; i < SIGNATURE_COUNT; i++)
        assign_rows(module, &signatures.of[i], entry->stage == STAGE_VERTEX && i == SIGNATURE_INPUT);
    return signatures;
}

uint32_t signature_rows(const Signature *signature, uint32_t stream) {
    uint32_t rows = 0;
    vec_each(element, signature)
        if (element->row != UNSET && element->source->stream == stream && element->row + element->rows > rows)
            rows = element->row + element->rows;
    return rows;
}

bool signature_has(const Signature *signature, SystemValue kind) {
    vec_each(element, signature)
        if (element->kind == kind)
            return true;
    return false;
}

uint32_t part_component_type(const PackedElement *element, uint32_t validator) {
    static const uint8_t types[] = {[COMPONENT_I1] = 1,  [COMPONENT_U32] = 1, [COMPONENT_I32] = 2,
                                    [COMPONENT_F32] = 3, [COMPONENT_U16] = 4, [COMPONENT_I16] = 5,
                                    [COMPONENT_F16] = 6};
    return element->component == COMPONENT_I1 && validator < 105 ? 0 : types[element->component];
}

// D3D_NAME
static uint32_t part_system_value(SystemValue kind, TessDomain domain, uint32_t row) {
    static const uint8_t names[SV_COUNT] = {
        [SV_POSITION] = 1,
        [SV_CLIP_DISTANCE] = 2,
        [SV_CULL_DISTANCE] = 3,
        [SV_RENDER_TARGET_ARRAY_INDEX] = 4,
        [SV_VIEWPORT_ARRAY_INDEX] = 5,
        [SV_VERTEX_ID] = 6,
        [SV_PRIMITIVE_ID] = 7,
        [SV_INSTANCE_ID] = 8,
        [SV_IS_FRONT_FACE] = 9,
        [SV_SAMPLE_INDEX] = 10,
        [SV_TESS_FACTOR] = 11,
        [SV_INSIDE_TESS_FACTOR] = 12,
        [SV_BARYCENTRICS] = 23,
        [SV_SHADING_RATE] = 24,
        [SV_CULL_PRIMITIVE] = 25,
        [SV_TARGET] = 64,
        [SV_DEPTH] = 65,
        [SV_COVERAGE] = 66,
        [SV_DEPTH_GREATER_EQUAL] = 67,
        [SV_DEPTH_LESS_EQUAL] = 68,
        [SV_STENCIL_REF] = 69,
        [SV_INNER_COVERAGE] = 70,
    };
    enum { TRIANGLE_AFTER_QUAD = 2, LINE_DETAIL = 15, LINE_DENSITY = 16 };
    if ((kind != SV_TESS_FACTOR && kind != SV_INSIDE_TESS_FACTOR) || domain == TESS_DOMAIN_QUAD)
        return names[kind];
    return domain == TESS_DOMAIN_TRIANGLE ? names[kind] + TRIANGLE_AFTER_QUAD
           : row                          ? LINE_DETAIL
                                          : LINE_DENSITY;
}

// D3D_MIN_PRECISION
static uint32_t part_minimum_precision(Scalar scalar) {
    static const uint8_t precisions[SCALAR_COUNT] = {
        [SCALAR_MIN16_FLOAT] = 1, [SCALAR_MIN16_INT] = 4, [SCALAR_MIN16_UINT] = 5};
    return precisions[scalar];
}

PartRow describe_signature_row(const PackedElement *element, uint32_t row, TessDomain domain, bool is_input,
                               uint32_t validator) {
    uint32_t shift = element->column == UNSET ? 0 : element->column;
    uint8_t mask = ((1U << element->columns) - 1) << shift, used = element->used_mask << shift;
    uint8_t usage = is_input ? used : ~used & 0xf;
    if (validator < 105)
        usage = is_input ? 0 : ~mask;
    return (PartRow){.stream = element->source->stream,
                     .semantic_index = semantic_index_at(element, row),
                     .system_value = part_system_value(element->kind, domain, row),
                     .component_type = part_component_type(element, validator),
                     .row = element->row == UNSET ? UNSET : element->row + row,
                     .mask = mask,
                     .usage = usage,
                     .minimum_precision = part_minimum_precision(element->source->scalar)};
}

static bool comes_before(const void *left, const void *right) {
    const PartRow *a = left, *b = right;
    if (a->stream != b->stream)
        return a->stream < b->stream;
    return a->row != b->row ? a->row < b->row : a->name_offset < b->name_offset;
}

Bytes write_signature(Arena *arena, const Signature *signature, const EntryPoint *entry, bool is_input,
                      uint32_t validator) {
    uint32_t count = 0, header_size = 2 * sizeof(uint32_t), placed = 0;
    vec_each(element, signature)
        count += element->rows;
    PartRow *rows = arena_array(arena, PartRow, count);
    const void **order = arena_array(arena, const void *, count);
    Bytes names = {0};
    KeyMap name_offsets = {0};
    vec_each(element, signature) {
        size_t size = strlen(element->name) + 1;
        uint32_t name_offset = 0;
        if (validator >= 107 || element->kind != SV_NONE)
            name_offset = keymap_get_number(&name_offsets, element->name, size);
        if (!name_offset) {
            name_offset = header_size + count * sizeof *rows + names.count;
            keymap_put_number(arena, &name_offsets, element->name, size, name_offset);
            bytes_append(arena, &names, element->name, size);
        }
        for (uint32_t i = 0; i < element->rows; i++) {
            PartRow row = describe_signature_row(element, i, entry->domain, is_input, validator);
            row.name_offset = name_offset;
            rows[placed] = row;
            order[placed] = &rows[placed];
            placed++;
        }
    }
    Bytes part = {0};
    bytes_append_u32(arena, &part, count);
    bytes_append_u32(arena, &part, header_size);
    standard_sort(order, count, comes_before);
    for (uint32_t i = 0; i < count; i++)
        bytes_append(arena, &part, order[i], sizeof *rows);
    bytes_append(arena, &part, names.items, names.count);
    if (validator >= 107)
        bytes_append_zeros(arena, &part, align_up(part.count, 4) - part.count);
    return part;
}
