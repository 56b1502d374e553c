// Builds the dx.* metadata: versions, resources, signatures and entry points.
#include "targets/dxil/program.h"

#include <string.h>

#define MOST_TESS_FACTOR 64.0f

static DxNode *list_or_null(DxModule *dx, const DxNodeVec *items) {
    return items->count ? dx_list_node(dx, items->items, items->count) : NULL;
}

static DxNode *byte_node(DxModule *dx, uint32_t value) {
    return dx_value_node(dx, dx_i8(dx, value));
}

static DxNode *bool_node(DxModule *dx, bool value) {
    return dx_value_node(dx, dx_bool(dx, value));
}

static DxNode *describe_content(Program *program, const Binding *binding) {
    DxModule *dx = &program->dx;
    const Resource *resource = binding->resource;
    DxNodeVec tags = {0};
    if (resource->kind == RESOURCE_STRUCTURED_BUFFER)
        dx_add_tag(dx, &tags, RESOURCE_TAG_STRIDE, dx_number_node(dx, binding_size(program, binding)));
    else if (resource->kind == RESOURCE_FEEDBACK_TEXTURE)
        dx_add_tag(dx, &tags, RESOURCE_TAG_FEEDBACK, dx_number_node(dx, resource->feedback_kind));
    else if (resource->kind != RESOURCE_RAW_BUFFER)
        dx_add_tag(dx, &tags, RESOURCE_TAG_COMPONENT,
                   dx_number_node(dx, resource->kind == RESOURCE_TEXTURE          ? binding_component(binding)
                                      : resource->kind == RESOURCE_TEXTURE_BUFFER ? COMPONENT_U32
                                                                                  : COMPONENT_I32));
    if (binding->has_atomic_64)
        dx_add_tag(dx, &tags, RESOURCE_TAG_ATOMIC_64, dx_number_node(dx, true));
    if (resource->is_reorder_coherent)
        dx_add_tag(dx, &tags, RESOURCE_TAG_REORDER_COHERENT, bool_node(dx, true));
    return list_or_null(dx, &tags);
}

static DxNode *describe_resource(Program *program, Binding *binding, bool has_variables) {
    DxModule *dx = &program->dx;
    const Resource *resource = binding->resource;
    DxValue *global = declared_binding(program, binding);
    DxNode *fields[11] = {
        dx_number_node(dx, binding->id),
        dx_value_node(dx, has_variables ? global : dx_undef(dx, global->type)),
        dx_text_node(dx, has_variables || program->module->options->keeps_reflection_in_code ? resource->name
                                                                                             : ""),
        dx_number_node(dx, resource->register_space),
        dx_number_node(dx, resource->register_number),
        dx_number_node(dx, register_count(binding->resource)),
    };
    uint32_t count = 6;
    if (binding->register_class == REGISTER_B || binding->register_class == REGISTER_S) {
        fields[count++] =
            dx_number_node(dx, binding->register_class == REGISTER_B ? binding_size(program, binding)
                                                                     : resource->is_comparison);
        return dx_list_node(dx, fields, count + 1);
    }
    fields[count++] = dx_number_node(dx, binding->kind);
    if (binding->register_class == REGISTER_T) {
        fields[count++] = dx_number_node(dx, resource->sample_count);
    } else {
        fields[count++] = bool_node(dx, resource->is_coherent);
        fields[count++] = bool_node(dx, resource->has_counter);
        fields[count++] = bool_node(dx, resource->is_rasterizer_ordered);
    }
    fields[count++] = describe_content(program, binding);
    return dx_list_node(dx, fields, count);
}

// A list of lists, in which an empty one is null; or NULL if all are.
static DxNode *describe_tables(DxModule *dx, const DxNodeVec *tables, uint32_t count) {
    DxNode *lists[REGISTER_CLASS_COUNT];
    bool has_any = false;
    for (uint32_t i = 0; i < count; i++) {
        lists[i] = list_or_null(dx, &tables[i]);
        has_any |= lists[i] != NULL;
    }
    return has_any ? dx_list_node(dx, lists, count) : NULL;
}

static DxNode *describe_resources(Program *program, bool has_variables) {
    DxNodeVec tables[REGISTER_CLASS_COUNT] = {0};
    for (RegisterClass class = REGISTER_T; class < REGISTER_CLASS_COUNT; class++)
        vec_each(binding, &program->tables[class])
            vec_push(program->arena, &tables[class], describe_resource(program, *binding, has_variables));
    return describe_tables(&program->dx, tables, REGISTER_CLASS_COUNT);
}

static DxNode *describe_element(Program *program, const PackedElement *element) {
    DxModule *dx = &program->dx;
    DxNodeVec indices = {0}, tags = {0};
    for (uint32_t row = 0; row < element->rows; row++)
        vec_push(program->arena, &indices, dx_number_node(dx, semantic_index_at(element, row)));
    if (element->source->stream)
        dx_add_tag(dx, &tags, ELEMENT_TAG_STREAM, dx_number_node(dx, element->source->stream));
    if (element->indexed_mask)
        dx_add_tag(dx, &tags, ELEMENT_TAG_INDEXED_MASK, dx_number_node(dx, element->indexed_mask));
    if (element->used_mask && program->validator >= 105)
        dx_add_tag(dx, &tags, ELEMENT_TAG_USED_MASK, dx_number_node(dx, element->used_mask));
    return dx_node(dx, dx_number_node(dx, element->id), dx_text_node(dx, element->name),
                   byte_node(dx, element->component), byte_node(dx, element->kind),
                   list_or_null(dx, &indices), byte_node(dx, element->interpolation),
                   dx_number_node(dx, element->rows), byte_node(dx, element->columns),
                   dx_number_node(dx, element->row), byte_node(dx, element->column), list_or_null(dx, &tags));
}

static DxNode *describe_signatures(Program *program, const Shader *shader) {
    DxNodeVec tables[SIGNATURE_COUNT] = {0};
    for (uint32_t i = 0; i < SIGNATURE_COUNT; i++)
        vec_each(element, &shader->signatures.of[i])
            vec_push(program->arena, &tables[i], describe_element(program, element));
    return describe_tables(&program->dx, tables, SIGNATURE_COUNT);
}

uint32_t geometry_input(const EntryPoint *entry) {
    return entry->input_primitive == PRIMITIVE_PATCH
               ? INPUT_PRIMITIVE_PATCH_BASE + entry->input_control_points
               : encode_primitive(GEOMETRY_INPUT, entry->input_primitive);
}

static void add_wave_size(Program *program, DxNodeVec *tags, const EntryPoint *entry) {
    DxModule *dx = &program->dx;
    bool is_range = entry->wave_size_max > entry->wave_size_min;
    if (entry->wave_size_min && program->model < 68)
        dx_add_tag(dx, tags, ENTRY_TAG_WAVE_SIZE, dx_numbers(dx, entry->wave_size_min));
    else if (entry->wave_size_min)
        dx_add_tag(dx, tags, ENTRY_TAG_WAVE_SIZE_RANGE,
                   dx_numbers(dx, entry->wave_size_min, is_range ? entry->wave_size_max : 0,
                              is_range ? entry->wave_size_preferred : 0));
}

static DxNode *describe_hull(DxModule *dx, const Shader *shader) {
    const EntryPoint *entry = shader->entry;
    return dx_node(
        dx, dx_value_node(dx, &shader->patch_function->value),
        dx_number_node(dx, entry->input_control_points), dx_number_node(dx, entry->output_control_points),
        dx_number_node(dx, entry->domain), dx_number_node(dx, entry->partitioning),
        dx_number_node(dx, encode_primitive(TESSELLATOR_OUTPUT, entry->output_primitive)),
        dx_value_node(
            dx, dx_real(dx, dx->f32, entry->max_tess_factor ? entry->max_tess_factor : MOST_TESS_FACTOR)));
}

static void add_stage_tags(Program *program, DxNodeVec *tags, const Shader *shader) {
    DxModule *dx = &program->dx;
    const EntryPoint *entry = shader->entry;
    DxNode *group_size = dx_numbers_node(dx, entry->group_size, 3),
           *payload_size = dx_number_node(dx, shader->payload_size);
    switch (entry->stage) {
    case STAGE_COMPUTE:
        dx_add_tag(dx, tags, ENTRY_TAG_GROUP_SIZE, group_size);
        add_wave_size(program, tags, entry);
        break;
    case STAGE_NODE:
        dx_add_tag(dx, tags, ENTRY_TAG_NODE_LAUNCH, dx_number_node(dx, entry->node.launch));
        add_wave_size(program, tags, entry);
        add_node_tags(program, tags, &entry->node);
        dx_add_tag(dx, tags, ENTRY_TAG_GROUP_SIZE, group_size);
        break;
    case STAGE_GEOMETRY:
        dx_add_tag(dx, tags, ENTRY_TAG_GEOMETRY,
                   dx_numbers(dx, geometry_input(entry), entry->max_vertices,
                              entry->stream_mask ? entry->stream_mask : 1,
                              encode_primitive(GEOMETRY_OUTPUT, entry->output_primitive),
                              entry->instance_count ? entry->instance_count : 1));
        break;
    case STAGE_DOMAIN:
        dx_add_tag(dx, tags, ENTRY_TAG_DOMAIN, dx_numbers(dx, entry->domain, entry->input_control_points));
        break;
    case STAGE_HULL: dx_add_tag(dx, tags, ENTRY_TAG_HULL, describe_hull(dx, shader)); break;
    case STAGE_MESH:
        dx_add_tag(dx, tags, ENTRY_TAG_MESH,
                   dx_node(dx, group_size, dx_number_node(dx, entry->max_vertices),
                           dx_number_node(dx, entry->max_primitives),
                           dx_number_node(dx, encode_primitive(MESH_OUTPUT, entry->output_primitive)),
                           payload_size));
        break;
    case STAGE_AMPLIFICATION:
        dx_add_tag(dx, tags, ENTRY_TAG_AMPLIFICATION, dx_node(dx, group_size, payload_size));
        break;
    case STAGE_ANY_HIT:
    case STAGE_CLOSEST_HIT:
        dx_add_tag(dx, tags, ENTRY_TAG_PAYLOAD_SIZE, payload_size);
        dx_add_tag(dx, tags, ENTRY_TAG_ATTRIBUTES_SIZE, dx_number_node(dx, shader->attributes_size));
        break;
    case STAGE_MISS:
    case STAGE_CALLABLE: dx_add_tag(dx, tags, ENTRY_TAG_PAYLOAD_SIZE, payload_size); break;
    default: break;
    }
}

static DxNodeVec flag_tags(DxModule *dx, uint64_t flags) {
    DxNodeVec tags = {0};
    if (flags)
        dx_add_tag(dx, &tags, ENTRY_TAG_FLAGS, dx_value_node(dx, dx_scalar(dx, dx->i64, flags)));
    return tags;
}

static DxNode *describe_bytes(Program *program, Bytes bytes) {
    DxModule *dx = &program->dx;
    DxValue **values = arena_array(program->arena, DxValue *, bytes.count);
    for (uint32_t i = 0; i < bytes.count; i++)
        values[i] = dx_i8(dx, (uint8_t)bytes.items[i]);
    DxType *type = dx_derived_type(dx, DX_ARRAY, dx->i8, bytes.count);
    return dx_node(dx, dx_value_node(dx, dx_constant(dx, DX_AGGREGATE, type, values, bytes.count)));
}

static DxNode *describe_entry(Program *program, const Shader *shader, DxNode *resources) {
    DxModule *dx = &program->dx;
    uint64_t flags = shader->entry->early_depth_stencil ? SHADER_FLAG(EARLY_DEPTH_STENCIL) : 0;
    DxNodeVec tags = flag_tags(dx, program->is_library ? flags : flags | program->flags);
    if (program->is_library)
        dx_add_tag(dx, &tags, ENTRY_TAG_KIND, dx_number_node(dx, shader_kind(shader->entry->stage)));
    add_stage_tags(program, &tags, shader);
    if (program->is_library && shader->entry->root_signature_blob.count)
        dx_add_tag(dx, &tags, ENTRY_TAG_ROOT_SIGNATURE,
                   describe_bytes(program, shader->entry->root_signature_blob));
    return dx_node(dx, dx_value_node(dx, &shader->function->value), dx_text_node(dx, shader->function->name),
                   describe_signatures(program, shader), resources, list_or_null(dx, &tags));
}

// A library's first entry has no function, and holds what all share.
static DxNodeVec describe_entries(Program *program, DxNode *resources) {
    DxModule *dx = &program->dx;
    DxNodeVec entries = {0};
    if (program->is_library) {
        DxNodeVec tags = flag_tags(dx, program->flags);
        if (program->module->options->auto_binding_space != UNSET)
            dx_add_tag(dx, &tags, ENTRY_TAG_AUTO_BINDING_SPACE,
                       dx_numbers(dx, program->module->options->auto_binding_space));
        vec_push(program->arena, &entries,
                 dx_node(dx, NULL, dx_text_node(dx, ""), NULL, resources, list_or_null(dx, &tags)));
    }
    vec_each(shader, &program->shaders)
        if (shader->entry->stage != STAGE_LIBRARY)
            vec_push(program->arena, &entries,
                     describe_entry(program, shader, program->is_library ? NULL : resources));
    return entries;
}

// For the result and each parameter: its direction, its own annotations and its semantic indices.
static DxNode *annotate_functions(Program *program) {
    enum { DIRECTION_IN, DIRECTION_OUT, DIRECTION_IN_OUT };
    DxModule *dx = &program->dx;
    DxNode *empty = dx_list_node(dx, NULL, 0);
    DxNodeVec items = {0};
    vec_push(program->arena, &items, dx_number_node(dx, ANNOTATES_FUNCTIONS));
    vec_each(function, &dx->definitions) {
        DxNodeVec parameters = {0};
        vec_push(program->arena, &parameters, dx_node(dx, dx_number_node(dx, DIRECTION_OUT), empty, empty));
        vec_each(argument, &(*function)->arguments) {
            bool is_payload = parameters.count == 1 && (*argument)->type->kind == DX_POINTER;
            vec_push(
                program->arena, &parameters,
                dx_node(dx, dx_number_node(dx, is_payload ? DIRECTION_IN_OUT : DIRECTION_IN), empty, empty));
        }
        vec_push(program->arena, &items, dx_value_node(dx, &(*function)->value));
        vec_push(program->arena, &items, list_or_null(dx, &parameters));
    }
    return items.count > 1 ? list_or_null(dx, &items) : NULL;
}

static void append_words(Arena *arena, WordVec *words, const WordVec *more) {
    vec_each(word, more)
        vec_push(arena, words, *word);
}

static DxNode *describe_dependencies(Program *program, const Shader *shader) {
    DxModule *dx = &program->dx;
    WordVec words = {0};
    vec_push(program->arena, &words, 4 * signature_rows(&shader->signatures.of[SIGNATURE_INPUT], 0));
    vec_each(table, &shader->dependencies) {
        vec_push(program->arena, &words, table->count);
        append_words(program->arena, &words, &table->on_view);
        append_words(program->arena, &words, &table->on_inputs);
    }
    DxValue **values = arena_array(program->arena, DxValue *, words.count);
    uint32_t any_bit = 0;
    for (uint32_t i = 0; i < words.count; i++) {
        values[i] = dx_i32(dx, words.items[i]);
        any_bit |= words.items[i];
    }
    DxType *type = dx_derived_type(dx, DX_ARRAY, dx->i32, words.count);
    return any_bit ? dx_node(dx, dx_value_node(dx, dx_constant(dx, DX_AGGREGATE, type, values, words.count)))
                   : NULL;
}

DxNamedNodes describe_program(Program *program, bool for_reflection) {
    DxModule *dx = &program->dx;
    Arena *arena = program->arena;
    DxNamedNodes metadata = {0};
    bool is_offline = program->is_library && program->module->options->is_offline_library;
    uint32_t minor = program->model % 10,
             validator = program->module->options->validator_version && !is_offline ? program->validator : 0;
    const char *profile = program->is_library ? "lib" : stage_name(program->shaders.items[0].entry->stage);
    dx_add_named(dx, &metadata, "llvm.ident", dx_node(dx, dx_text_node(dx, "Kiln " KILN_VERSION)));
    dx_add_named(dx, &metadata, "dx.version", dx_numbers(dx, 1, minor));
    dx_add_named(dx, &metadata, "dx.valver", dx_numbers(dx, validator / 100, validator % 100));
    dx_add_named(dx, &metadata, "dx.shaderModel",
                 dx_node(dx, dx_text_node(dx, profile), dx_number_node(dx, 6),
                         dx_number_node(dx, is_offline ? OFFLINE_MINOR : minor)));
    DxNode *resources = describe_resources(program, for_reflection || program->is_library);
    dx_add_named(dx, &metadata, "dx.resources", resources);
    if (for_reflection)
        dx_add_named(dx, &metadata, "dx.counters",
                     dx_node(dx, dx_text_node(dx, "insts"), dx_number_node(dx, program->instruction_count)));
    // A linker needs a library's for its own reflection.
    if (for_reflection || program->is_library || program->module->options->keeps_reflection_in_code)
        dx_add_named(dx, &metadata, "dx.typeAnnotations", annotate_resources(program));
    if (program->is_library)
        dx_add_named(dx, &metadata, "dx.typeAnnotations", annotate_functions(program));
    else
        dx_add_named(dx, &metadata, "dx.viewIdState", describe_dependencies(program, program->shaders.items));
    dx_add_named(dx, &metadata, "dx.dxrPayloadAnnotations", list_or_null(dx, &program->payload_annotations));
    vec_push(arena, &metadata, (DxNamedNode){"dx.entryPoints", describe_entries(program, resources)});
    return metadata;
}
