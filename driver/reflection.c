#include "driver/reflection.h"

#include "ir/passes/memory/pointer_identities.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#define X(name, text, ...) text,
static const char *const RESOURCE_KINDS[] = {EACH_RESOURCE_KIND(X)};
static const char *const ARGUMENT_KINDS[] = {EACH_ARGUMENT_KIND(X)};
static const char *const LAUNCH_VALUES[] = {EACH_LAUNCH_VALUE(X)};
static const char *const DIRECTIONS[] = {EACH_DIRECTION(X)};
static const char *const DATA_KINDS[] = {EACH_DATA_KIND(X)};
static const char *const LAYOUT_RULES[] = {EACH_LAYOUT_RULE(X)};
#undef X

bool is_reflected(const Module *module, const Resource *resource) {
    const Options *options = module->options;
    return resource_is_bound(resource) && (resource->is_used || options->keep_unused ||
                                           options->preserve_bindings || resource->kernel != UNSET);
}

// Each of these leaves the key out where there is no value.
static void put_number(json_t *object, const char *key, uint32_t number) {
    if (number != UNSET)
        json_object_set_new(object, key, json_integer(number));
}

static void put_text(json_t *object, const char *key, const char *text) {
    if (text && *text)
        json_object_set_new(object, key, json_string(text));
}

static void put_flag(json_t *object, const char *key, bool flag) {
    if (flag)
        json_object_set_new(object, key, json_true());
}

static json_t *put_list(json_t *object, const char *key) {
    json_t *list = json_array();
    json_object_set_new(object, key, list);
    return list;
}

static json_t *add_named(json_t *list, const char *name) {
    json_t *object = json_object();
    json_array_append_new(list, object);
    put_text(object, "name", name);
    return object;
}

static json_t *describe_type(Module *module, const DataType *type, LayoutRule rule) {
    const Layout *layout = layout_of(&module->layouts, type, rule);
    json_t *object = json_object();
    put_text(object, "name", data_type_name(module->arena, type));
    put_text(object, "kind", DATA_KINDS[type->kind]);
    put_number(object, "size", layout->size);
    if (type->kind == DATA_STRUCT) {
        json_t *members = put_list(object, "members");
        for (uint32_t i = 0; i < type->members.count; i++) {
            json_t *member = add_named(members, type->members.items[i].name);
            put_number(member, "offset", layout->offsets[i]);
            json_object_set_new(member, "type", describe_type(module, type->members.items[i].type, rule));
        }
    } else if (type->kind == DATA_ARRAY) {
        put_number(object, "length", type->length);
        put_number(object, "stride", layout->stride);
        json_object_set_new(object, "element", describe_type(module, type->element, rule));
    } else {
        put_text(object, "scalar", scalar_name(type->scalar));
        put_number(object, "rows", type->rows);
        put_number(object, "columns", type->columns);
    }
    if (type->kind == DATA_MATRIX) {
        MatrixStrides strides = layout_matrix_strides(&module->layouts, type, rule);
        put_number(object, "row_stride", strides.row);
        put_number(object, "column_stride", strides.column);
    }
    return object;
}

static void put_slots(json_t *list, const Module *module, const Resource *resource) {
    const Resource *all = module->interface.resources.items;
    vec_each(slot, &module->slots) {
        if (&all[slot->resource] != resource)
            continue;
        json_t *object = json_pack("{ss sI}", "table", slot->table, "index", (json_int_t)slot->index);
        put_text(object, "symbol", slot->symbol);
        put_text(object, "sampler", slot->sampler == UNSET ? NULL : all[slot->sampler].name);
        put_flag(object, "counter", slot->is_counter);
        json_array_append_new(list, object);
    }
}

static void put_binding(json_t *object, const Module *module, const Resource *resource) {
    bool is_from_spirv =
        resource->vulkan_binding != UNSET || resource->is_push_constant; // on the other targets
    if (module->target->becomes_text) {
        put_slots(put_list(object, "slots"), module, resource);
    } else if (module->target->has_descriptor_sets || is_from_spirv) {
        put_number(object, "set", resource->is_push_constant ? UNSET : resource->vulkan_set);
        put_number(object, "binding", resource->is_push_constant ? UNSET : resource->vulkan_binding);
        put_number(object, "counter_binding", resource->vulkan_counter_binding);
        put_number(object, "counter_set",
                   resource->is_from_heap && resource->has_counter ? resource->vulkan_counter_set : UNSET);
        put_number(object, "input_attachment", resource->input_attachment);
        put_flag(object, "push_constant", resource->is_push_constant);
        put_flag(object, "shader_record", resource->is_shader_record);
    }
    put_flag(object, "root_constants",
             !module->target->has_descriptor_sets && resource->is_push_constant && resource->kernel != UNSET);
    if (resource->register_number != UNSET) {
        put_text(object, "register_class", (char[]){"tubs"[resource_register_class(resource)], 0});
        put_number(object, "register", resource->register_number);
        put_number(object, "space", resource->register_space == UNSET ? 0 : resource->register_space);
    }
}

static void add_resource(json_t *list, Module *module, const Resource *resource) {
    json_t *object = add_named(list, resource->name);
    put_text(object, "kind", RESOURCE_KINDS[resource->kind]);
    put_text(object, "declared_as", resource_type_name(module->arena, resource));
    put_text(object, "entry_point",
             resource->kernel < module->interface.entries.count
                 ? module->interface.entries.items[resource->kernel].name
                 : NULL);
    json_object_set_new(object, "used", json_boolean(resource->is_used));
    put_flag(object, "writable", resource->is_writable);
    put_flag(object, "counter", resource->has_counter);
    put_text(object, "addressing",
             resource->sampler_state ? sampler_addressing_name(resource->sampler_state) : NULL);
    put_flag(object, "heap", resource->is_from_heap);
    put_number(object, "count",
               resource->array_length == UNBOUNDED ? 0
               : resource->array_length            ? resource->array_length
                                                   : 1);
    put_binding(object, module, resource);
    if (!resource->type)
        return;
    if (resource_is_buffer(resource)) {
        put_text(object, "layout", LAYOUT_RULES[resource->layout]);
        put_number(object, "stride",
                   layout_element_stride(&module->layouts, resource->type, resource->layout));
    }
    json_object_set_new(object, "type", describe_type(module, resource->type, resource->layout));
}

static void add_element(json_t *list, const SignatureElement *element) {
    json_t *object = add_named(list, element->name);
    put_text(object, "direction", DIRECTIONS[element->direction]);
    put_text(object, "semantic", element->semantic);
    put_number(object, "semantic_index", element->semantic_index);
    put_text(object, "system_value", system_value_name(element->system_value));
    put_text(object, "scalar", scalar_name(element->scalar));
    put_number(object, "rows", element->rows);
    put_number(object, "columns", element->columns);
    put_number(object, "register", element->packed_row);
    put_number(object, "column", element->packed_column);
    put_number(object, "location", element->vulkan_location);
    put_number(object, "stream", element->stream ? element->stream : UNSET);
}

static void add_argument(json_t *list, Module *module, const EntryPoint *entry,
                         const KernelArgument *argument) {
    const Interface *interface = &module->interface;
    json_t *object = add_named(list, argument->name);
    put_text(object, "kind", ARGUMENT_KINDS[argument->kind]);
    put_text(object, "declared_as", argument->type_name);
    put_text(object, "supplied", argument->launch_value ? LAUNCH_VALUES[argument->launch_value] : NULL);
    put_text(object, "resource",
             argument->resource == UNSET ? NULL : interface->resources.items[argument->resource].name);
    put_number(object, "offset", argument->offset);
    const KernelArgument *identity = identity_argument(entry, argument);
    put_number(object, "identity_offset", identity ? identity->offset : UNSET);
    put_number(object, "local_bytes", argument->local_bytes ? argument->local_bytes : UNSET);
    if (argument->spec_constant != UNSET) {
        put_number(object, "length_constant", interface->spec_constants.items[argument->spec_constant].id);
        put_number(object, "length_unit", argument->local_stride);
    }
    if (argument->type &&
        (argument->resource == UNSET || interface->resources.items[argument->resource].kernel != UNSET))
        json_object_set_new(object, "type", describe_type(module, argument->type, LAYOUT_OPENCL));
}

static void put_triple(json_t *object, const char *key, const uint32_t *sizes) {
    if (sizes[0])
        json_object_set_new(object, key, json_pack("[iii]", sizes[0], sizes[1], sizes[2]));
}

static void put_node_id(json_t *object, const char *key, const char *name, uint32_t index) {
    if (name)
        json_object_set_new(object, key, json_pack("{ss sI}", "name", name, "index", (json_int_t)index));
}

static void add_ports(json_t *list, Module *module, const NodePorts *ports) {
    vec_each(port, ports) {
        json_t *object = add_named(list, port->name);
        put_node_id(object, "target", port->target, port->target_index);
        put_flag(object, "writable", port->is_writable);
        put_flag(object, "globally_coherent", port->is_coherent);
        put_flag(object, "array", port->is_array);
        put_number(object, "array_size", port->array_size ? port->array_size : UNSET);
        put_flag(object, "unbounded", port->array_size == UNBOUNDED);
        put_flag(object, "sparse", port->is_sparse);
        put_number(object, "max_records", port->max_records ? port->max_records : UNSET);
        put_number(object, "max_records_shared_with", port->shares_limit_with);
        if (!port->record)
            continue;
        DispatchGrid grid = find_dispatch_grid(&module->layouts, port->record);
        put_number(object, "dispatch_grid_offset", grid.components ? grid.offset : UNSET);
        put_flag(object, "tracks_sharing", port->record->tracks_sharing);
        json_object_set_new(object, "record", describe_type(module, port->record, LAYOUT_D3D_STRUCTURED));
    }
}

static json_t *describe_node(Module *module, const GraphNode *node) {
    json_t *object = json_object();
    put_node_id(object, "id", node->name, node->index);
    put_text(object, "launch", node_launch_name(node->launch));
    put_flag(object, "program_entry", node->is_program_entry);
    put_triple(object, "dispatch_grid", node->dispatch_grid);
    put_triple(object, "max_dispatch_grid", node->max_dispatch_grid);
    put_number(object, "max_recursion_depth", node->max_recursion_depth ? node->max_recursion_depth : UNSET);
    put_number(object, "local_root_arguments_index", node->root_arguments_index);
    put_node_id(object, "shares_input_of", node->shares_input_of, node->shared_input_index);
    add_ports(put_list(object, "inputs"), module, &node->inputs);
    add_ports(put_list(object, "outputs"), module, &node->outputs);
    return object;
}

static void add_entry(json_t *list, Module *module, const EntryPoint *entry) {
    json_t *object = add_named(list, entry->name);
    put_text(object, "stage", stage_name(entry->stage));
    put_text(object, "symbol",
             module->entry_symbol        ? module->entry_symbol
             : module->target->is_vulkan ? module->options->spirv_entry_name
                                         : entry->mangled_name);
    const uint32_t *constants = entry->group_size_constants;
    const SpecConstant *all = module->interface.spec_constants.items;
    put_triple(object, "group_size", entry->group_size);
    if (constants[0] != UNSET)
        json_object_set_new(
            object, "group_size_constants",
            json_pack("[iii]", all[constants[0]].id, all[constants[1]].id, all[constants[2]].id));
    if (entry->sub_group_size)
        json_object_set_new(object, "sub_group_size", json_integer(entry->sub_group_size));
    if (entry->wave_size_min)
        json_object_set_new(object, "wave_size",
                            json_pack("[ii]", entry->wave_size_min,
                                      entry->wave_size_max ? entry->wave_size_max : entry->wave_size_min));
    if (entry->stage == STAGE_NODE)
        json_object_set_new(object, "node", describe_node(module, &entry->node));
    json_t *signature = put_list(object, "signature"), *arguments = put_list(object, "arguments");
    vec_each(element, &entry->elements)
        add_element(signature, element);
    vec_each(argument, &entry->arguments)
        add_argument(arguments, module, entry, argument);
}

uint32_t length_without_last_zeros(Bytes bytes) {
    while (bytes.count && !bytes.items[bytes.count - 1])
        bytes.count--;
    return bytes.count;
}

static json_t *describe_program_variables(Arena *arena, Bytes content) {
    Bytes digits = {0};
    for (uint32_t i = 0, count = length_without_last_zeros(content); i < count; i++)
        bytes_printf(arena, &digits, "%02x", (uint8_t)content.items[i]);
    return json_pack("{sI ss}", "size", (json_int_t)content.count, "initial_bytes",
                     digits.count ? digits.items : "");
}

Bytes reflect_as_json(Module *module) {
    const Interface *interface = &module->interface;
    json_t *root = json_pack("{si ss}", "version", REFLECTION_VERSION, "target", module->options->target);
    vec_each(baseline, &module->baselines)
        put_text(root, baseline->key, baseline->value);
    json_t *entries = put_list(root, "entry_points"), *resources = put_list(root, "resources");
    json_t *constants = put_list(root, "specialization_constants"), *features = put_list(root, "features");
    vec_each(entry, &interface->entries)
        add_entry(entries, module, entry);
    vec_each(resource, &interface->resources)
        if (is_reflected(module, resource))
            add_resource(resources, module, resource);
    vec_each(constant, &interface->spec_constants) {
        json_t *object = add_named(constants, constant->name);
        put_number(object, "id", constant->id);
        put_text(object, "scalar", scalar_name(constant->scalar));
        json_object_set_new(object, "default_bits", json_integer((json_int_t)constant->default_bits));
    }
    vec_each(feature, &module->required_features)
        json_array_append_new(features, json_string(*feature));
    json_t *formats = module->print_formats.count ? put_list(root, "print_formats") : NULL;
    vec_each(format, &module->print_formats)
        json_array_append_new(formats, json_string(*format));
    if (interface->program_variables.count)
        json_object_set_new(root, "program_variables",
                            describe_program_variables(module->arena, interface->program_variables));
    char *text = json_dumps(root, JSON_INDENT(2));
    Bytes file = {0};
    bytes_printf(module->arena, &file, "%s\n", text);
    free(text);
    json_decref(root);
    return file;
}
