#include "targets/spirv/interface/stage_variables.h"

#include <stdlib.h>
#include <string.h>

enum { TRIANGLE_VERTICES = 3, LOCATION_BYTES = 16 };

// Returns whether it was declared just now.
static bool find_builtin_variable(Writer *writer, SpvBuiltIn builtin, SpvStorageClass storage, Id type,
                                  Variable **variable) {
    const uint32_t key[] = {builtin, storage};
    if ((*variable = keymap_get(&writer->builtins, key, sizeof key)))
        return false;
    *variable = arena_new(writer->module->arena, Variable);
    **variable = declare_variable(writer, storage, type, NULL);
    decorate(&writer->binary, (*variable)->id, SpvDecorationBuiltIn, builtin);
    keymap_put(writer->module->arena, &writer->builtins, key, sizeof key, *variable);
    return true;
}

Variable *builtin_variable(Writer *writer, SpvBuiltIn builtin, SpvStorageClass storage, Id type) {
    Variable *variable;
    bool is_of_wave = builtin == SpvBuiltInSubgroupSize || builtin == SpvBuiltInSubgroupLocalInvocationId;
    if (!find_builtin_variable(writer, builtin, storage, type, &variable))
        return variable;
    if (is_of_wave && writer->entry->stage == STAGE_PIXEL)
        decorate(&writer->binary, variable->id, SpvDecorationFlat);
    bool changes = (is_of_wave && stage_has(writer->entry->stage, RAY_PIPELINE)) ||
                   (builtin == SpvBuiltInRayTmaxKHR && writer->entry->stage == STAGE_INTERSECTION);
    with_rules(writer, variable->id, (PointerRules){.is_volatile = changes});
    if (changes && !writer->has_memory_model)
        decorate(&writer->binary, variable->id, SpvDecorationVolatile);
    return variable;
}

Id load_builtin(Writer *writer, SpvBuiltIn builtin, Id type) {
    return emit_load(writer, type,
                     use_variable(writer, builtin_variable(writer, builtin, SpvStorageClassInput, type)));
}

static uint32_t vertices_of(const EntryPoint *entry, const SignatureElement *element) {
    static const uint32_t BY_PRIMITIVE[] = {[PRIMITIVE_POINT] = 1,
                                            [PRIMITIVE_LINE] = 2,
                                            [PRIMITIVE_TRIANGLE] = 3,
                                            [PRIMITIVE_LINE_ADJACENCY] = 4,
                                            [PRIMITIVE_TRIANGLE_ADJACENCY] = 6};
    bool is_input = element->direction == DIRECTION_INPUT;
    if (entry->stage == STAGE_MESH && !is_input)
        return element->direction == DIRECTION_PRIMITIVE ? entry->max_primitives : entry->max_vertices;
    if (entry->stage == STAGE_HULL && element->direction == DIRECTION_OUTPUT)
        return entry->output_control_points;
    if (!element->is_per_vertex || !is_input)
        return 0;
    if (entry->stage == STAGE_PIXEL)
        return TRIANGLE_VERTICES;
    return entry->stage == STAGE_GEOMETRY && entry->input_primitive != PRIMITIVE_PATCH
               ? BY_PRIMITIVE[entry->input_primitive]
               : entry->input_control_points;
}

// The distances of one kind and direction lie in one array, in the order of their semantic indices.
static void place_distances(const EntryPoint *entry, const SignatureElement *element, StageVariable *stage) {
    stage->first_distance = stage->array_length = 0;
    vec_each(other, &entry->elements) {
        if (other->system_value != element->system_value || other->direction != element->direction)
            continue;
        stage->array_length += other->rows * other->columns;
        if (other->semantic_index < element->semantic_index)
            stage->first_distance += other->rows * other->columns;
    }
}

static StageVariable plan_shape(Writer *writer, const SignatureElement *element) {
    StageVariable stage = {.vertices = vertices_of(writer->entry, element),
                           .rows = 1,
                           .columns = element->columns,
                           .scalar = element->scalar == SCALAR_BOOL ? SCALAR_U32 : element->scalar,
                           .location = UNSET,
                           .first_distance = UNSET};
    stage.is_builtin = find_builtin(writer, element, &stage.builtin);
    if (stage.is_builtin && stage.builtin.scalar != SCALAR_VOID) {
        stage.scalar = stage.builtin.scalar;
        stage.columns = stage.builtin.components;
        stage.array_length = stage.builtin.array_length;
        if (element->system_value == SV_CLIP_DISTANCE || element->system_value == SV_CULL_DISTANCE)
            place_distances(writer->entry, element, &stage);
        return stage;
    }
    const DataType *leaf = element->type;
    while (leaf && leaf->kind == DATA_ARRAY)
        leaf = leaf->element;
    if (leaf && leaf->kind == DATA_MATRIX) {
        stage.rows = leaf->rows;
        stage.columns = leaf->columns;
        stage.is_transposed = !leaf->row_major;
    }
    uint32_t count = element->rows * element->columns / (stage.rows * stage.columns);
    stage.array_length = count > 1 || leaf != element->type ? count : 0;
    return stage;
}

static uint32_t locations_taken(const StageVariable *stage) {
    uint32_t rows = stage->columns == 1 ? 1 : stage->rows,
             width = stage->columns == 1 ? stage->rows : stage->columns;
    uint32_t per_row =
        (uint32_t)align_up(width * scalar_size(stage->scalar), LOCATION_BYTES) / LOCATION_BYTES;
    return (stage->array_length ? stage->array_length : 1) * rows * per_row;
}

static int compare_semantics(const void *a, const void *b) {
    const SignatureElement *left = *(const SignatureElement *const *)a,
                           *right = *(const SignatureElement *const *)b;
    int order = strcmp(left->semantic ? left->semantic : "", right->semantic ? right->semantic : "");
    return order ? order : (int)left->semantic_index - (int)right->semantic_index;
}

static void assign_locations(Writer *writer, bool of_inputs) {
    const EntryPoint *entry = writer->entry;
    Vec(const SignatureElement *) open = {0};
    bool has_explicit = false;
    vec_each(element, &entry->elements) {
        StageVariable *stage = &writer->stage_variables[element - entry->elements.items];
        if (stage->is_builtin || is_stage_input(entry->stage, element) != of_inputs)
            continue;
        has_explicit |= element->vulkan_location != UNSET;
        stage->location = element->vulkan_location == UNSET && element->system_value == SV_TARGET
                              ? element->semantic_index
                              : element->vulkan_location;
        if (stage->location == UNSET)
            vec_push(writer->module->arena, &open, element);
    }
    if (has_explicit && open.count)
        report_error(writer->module->diagnostics, open.items[0]->location,
                     "'%s' needs a vk::location, as other stage %s have one", open.items[0]->name,
                     of_inputs ? "inputs" : "outputs");
    // The two tessellation stages may list the patch's values in different orders.
    if (open.count && (writer->module->options->alphabetical_locations ||
                       entry->stage == (of_inputs ? STAGE_DOMAIN : STAGE_HULL)))
        qsort(open.items, open.count, sizeof *open.items, compare_semantics);
    uint32_t next = 0;
    vec_each(element, &open) {
        StageVariable *stage = &writer->stage_variables[*element - entry->elements.items];
        stage->location = next;
        next += locations_taken(stage);
    }
}

// Values may share a location only in different components, or as the two sources of a blend.
static void check_locations(Writer *writer) {
    KeyMap taken = {0};
    vec_each(element, &writer->entry->elements) {
        const StageVariable *stage = &writer->stage_variables[element - writer->entry->elements.items];
        bool is_input = is_stage_input(writer->entry->stage, element);
        if (element->vulkan_index != UNSET &&
            (element->system_value != SV_TARGET || (element->vulkan_index && stage->location)))
            report_error(writer->module->diagnostics, element->location,
                         "vk::index belongs on a render target at location 0");
        for (uint32_t i = 0; !stage->is_builtin && i < locations_taken(stage); i++) {
            const uint32_t key[] = {is_input, stage->location + i,
                                    element->vulkan_component == UNSET ? 0 : element->vulkan_component,
                                    element->vulkan_index == 1};
            const char *other = keymap_get(&taken, key, sizeof key);
            if (other) {
                report_error(writer->module->diagnostics, element->location,
                             "'%s' already has the location %u", other, key[1]);
                return;
            }
            keymap_put(writer->module->arena, &taken, key, sizeof key, element->name ? element->name : "");
        }
    }
}

Id stage_scalar_type(Writer *writer, const StageVariable *stage) {
    return stage->scalar == SCALAR_BOOL ? bool_type(&writer->binary)
                                        : scalar_type(&writer->binary, stage->scalar);
}

static Id variable_type(Writer *writer, const StageVariable *stage) {
    Binary *binary = &writer->binary;
    bool is_matrix = stage->rows > 1 && stage->columns > 1;
    Id type = vector_type(binary, stage_scalar_type(writer, stage),
                          is_matrix ? stage->columns : stage->rows * stage->columns);
    if (is_matrix)
        type = scalar_is_float(stage->scalar)
                   ? shared_global(binary, SpvOpTypeMatrix, 0, WORDS(type, stage->rows))
                   : array_type(binary, type, stage->rows);
    if (stage->array_length)
        type = array_type(binary, type, stage->array_length);
    return stage->vertices ? array_type(binary, type, stage->vertices) : type;
}

static void decorate_interpolation(Writer *writer, const SignatureElement *element,
                                   const StageVariable *stage) {
    Binary *binary = &writer->binary;
    Stage shader = writer->entry->stage;
    Id id = stage->variable->id;
    bool is_pixel_input = shader == STAGE_PIXEL && element->direction == DIRECTION_INPUT;
    bool is_varying = is_pixel_input ||
                      (shader != STAGE_PIXEL && element->direction == DIRECTION_OUTPUT && !stage->is_builtin);
    bool cannot_interpolate =
        stage->scalar != SCALAR_BOOL && (!scalar_is_float(stage->scalar) || stage->scalar == SCALAR_F64);
    if (is_pixel_input && stage->vertices) {
        need_capability(binary, SpvCapabilityFragmentBarycentricKHR);
        need_extension(binary, "SPV_KHR_fragment_shader_barycentric", 0);
        decorate(binary, id, SpvDecorationPerVertexKHR);
    } else if (is_pixel_input ? cannot_interpolate || (element->is_flat && !stage->is_builtin)
                              : is_varying && element->is_flat) {
        decorate(binary, id, SpvDecorationFlat);
    } else if (is_varying) {
        if (element->is_noperspective && !stage->is_builtin)
            decorate(binary, id, SpvDecorationNoPerspective);
        if (element->is_sample)
            need_capability(binary, SpvCapabilitySampleRateShading);
        if (element->is_sample || element->is_centroid)
            decorate(binary, id, element->is_sample ? SpvDecorationSample : SpvDecorationCentroid);
    }
}

static const char *semantic_of(Arena *arena, const SignatureElement *element) {
    if (!element->semantic)
        return element->name ? element->name : "";
    return element->semantic_index || element->spells_index
               ? arena_printf(arena, "%s%u", element->semantic, element->semantic_index)
               : element->semantic;
}

static void decorate_variable(Writer *writer, const SignatureElement *element, const StageVariable *stage) {
    Binary *binary = &writer->binary;
    Id id = stage->variable->id;
    if (!stage->is_builtin)
        decorate(binary, id, SpvDecorationLocation, stage->location);
    if (!stage->is_builtin && scalar_is_minimal(stage->scalar))
        decorate(binary, id, SpvDecorationRelaxedPrecision);
    if (element->vulkan_index != UNSET)
        decorate(binary, id, SpvDecorationIndex, element->vulkan_index);
    if (element->vulkan_component != UNSET)
        decorate(binary, id, SpvDecorationComponent, element->vulkan_component);
    if (element->direction == DIRECTION_PATCH || element->system_value == SV_DOMAIN_LOCATION)
        decorate(binary, id, SpvDecorationPatch);
    if (element->direction == DIRECTION_PRIMITIVE)
        decorate(binary, id, SpvDecorationPerPrimitiveEXT);
    if (element->is_precise && element->system_value == SV_POSITION && element->direction == DIRECTION_OUTPUT)
        decorate(binary, id, SpvDecorationInvariant);
    if (element->stream) {
        need_capability(binary, SpvCapabilityGeometryStreams);
        decorate(binary, id, SpvDecorationStream, element->stream);
    }
    if (writer->module->options->reflect_semantics && element->semantic) {
        need_extension(binary, "SPV_GOOGLE_hlsl_functionality1", 14);
        write_with_text(binary, SECTION_DECORATIONS, SpvOpDecorateString,
                        WORDS(id, SpvDecorationUserSemantic), semantic_of(writer->module->arena, element),
                        NO_WORDS);
    }
    if (scalar_size(stage->scalar) == 2) {
        need_capability(binary, SpvCapabilityStorageInputOutput16);
        need_extension(binary, "SPV_KHR_16bit_storage", 13);
    }
    decorate_interpolation(writer, element, stage);
    decorate_as_spelled(writer, id, UNSET, &element->decorations);
}

// A pixel shader may share the struct of the stage before, though Vulkan does not hand this member on.
static bool is_withheld(const Writer *writer, const StageVariable *stage) {
    return writer->entry->stage == STAGE_PIXEL && stage->is_builtin &&
           stage->builtin.id == SpvBuiltInPointSize;
}

StageVariable *stage_variable(Writer *writer, uint32_t index) {
    Arena *arena = writer->module->arena;
    const SignatureElement *element = &writer->entry->elements.items[index];
    StageVariable *stage = &writer->stage_variables[index];
    if (stage->variable)
        return stage;
    if (is_withheld(writer, stage))
        report_error(writer->module->diagnostics, element->location,
                     "a pixel shader cannot read the built-in 'PointSize'");
    bool is_input = is_stage_input(writer->entry->stage, element), is_new = true;
    SpvStorageClass storage = is_input ? SpvStorageClassInput : SpvStorageClassOutput;
    if (stage->is_builtin) {
        is_new = find_builtin_variable(writer, stage->builtin.id, storage, variable_type(writer, stage),
                                       &stage->variable);
        need_builtin(writer, &stage->builtin);
    } else {
        const char *name =
            arena_printf(arena, "%s.var.%s", is_input ? "in" : "out", semantic_of(arena, element));
        stage->variable = arena_new(arena, Variable);
        *stage->variable = declare_variable(writer, storage, variable_type(writer, stage), name);
    }
    if (is_new)
        decorate_variable(writer, element, stage);
    use_variable(writer, stage->variable);
    return stage;
}

void plan_stage_variables(Writer *writer) {
    const EntryPoint *entry = writer->entry;
    writer->stage_variables = arena_array(writer->module->arena, StageVariable, entry->elements.count);
    for (uint32_t i = 0; i < entry->elements.count; i++)
        writer->stage_variables[i] = plan_shape(writer, &entry->elements.items[i]);
    assign_locations(writer, true);
    assign_locations(writer, false);
    if (!writer->module->diagnostics->error_count)
        check_locations(writer);
    // An input that asks for each sample changes how often the shader runs, used or not.
    for (uint32_t i = 0; i < entry->elements.count; i++) {
        SignatureElement *element = &entry->elements.items[i];
        element->vulkan_location = writer->stage_variables[i].location;
        bool may_go = is_stage_input(entry->stage, element) && !element->is_sample &&
                      element->system_value != SV_SAMPLE_INDEX;
        if ((!may_go || writer->module->options->preserve_interface) &&
            !is_withheld(writer, &writer->stage_variables[i]))
            stage_variable(writer, i);
    }
}
