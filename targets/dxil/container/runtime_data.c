// Writes the RDAT part, which tells Direct3D what a library holds. The validator wants dxc's very bytes.
#include "targets/dxil/container/root_bindings.h"
#include "targets/dxil/container/runtime_tables.h"

#include <stdlib.h>
#include <string.h>

enum { FORMAT_VERSION = 0x10, NO_REFERENCE = UINT32_MAX };
enum {
    RESOURCE_IS_COHERENT = 1,
    RESOURCE_HAS_COUNTER = 2,
    RESOURCE_IS_ORDERED = 4,
    RESOURCE_HAS_ATOMIC_64 = 16,
    RESOURCE_IS_REORDER_COHERENT = 32,
};
enum { FUNCTION_IS_PROGRAM_ENTRY = 1 };

static void add_resource(RuntimeData *data, const Binding *binding) {
    const Resource *resource = binding->resource;
    uint32_t flags = (resource->is_coherent ? RESOURCE_IS_COHERENT : 0) |
                     (resource->has_counter ? RESOURCE_HAS_COUNTER : 0) |
                     (resource->is_reorder_coherent ? RESOURCE_IS_REORDER_COHERENT : 0) |
                     (resource->is_rasterizer_ordered ? RESOURCE_IS_ORDERED : 0) |
                     (binding->has_atomic_64 ? RESOURCE_HAS_ATOMIC_64 : 0);
    uint32_t record[] = {binding->register_class,
                         binding->kind,
                         binding->id,
                         resource->register_space,
                         resource->register_number,
                         last_register(binding->resource),
                         add_runtime_string(data, resource->name),
                         binding->register_class == REGISTER_U ? flags : 0};
    append_record(data, RESOURCES, record, sizeof record);
}

static uint32_t add_used_resources(RuntimeData *data, const DxSymbol *function) {
    Program *program = data->program;
    Map used = {0};
    each_dx_instruction(instruction, function)
        if (instruction->kind == DX_CALL && map_get(&program->binding_of_handle, instruction))
            map_put(data->arena, &used, map_get(&program->binding_of_handle, instruction), instruction);
    WordVec list = {0};
    vec_push(data->arena, &list, 0);
    uint32_t position = 0;
    for (size_t i = 0; i < COUNT_OF(part_order); i++) {
        vec_each(binding, &program->tables[part_order[i]]) {
            if (map_get(&used, *binding))
                vec_push(data->arena, &list, position);
            position++;
        }
    }
    return list.count > 1 ? add_index_list(data, &list) : NO_REFERENCE;
}

static uint32_t add_imports(RuntimeData *data, const DxSymbol *function) {
    Map called = {0};
    each_dx_instruction(instruction, function)
        if (instruction->kind == DX_CALL && !dx_op_of(instruction))
            map_put(data->arena, &called, instruction->callee, instruction);
    if (!called.count)
        return NO_REFERENCE;
    WordVec list = {0};
    vec_push(data->arena, &list, 0);
    vec_each(import, &data->program->dx.definitions)
        if (map_get(&called, *import))
            vec_push(data->arena, &list, add_runtime_string(data, (*import)->name));
    return add_index_list(data, &list);
}

// From validator 1.5 to 1.7, a subobject of ray tracing 1.1 gives every function that feature.
static uint64_t function_flags(const Program *program, const Shader *shader) {
    enum { ALLOWS_ADDITIONS = 4 };
    vec_each(subobject, &program->module->interface.subobjects) {
        bool adds = strcmp(subobject->kind, "StateObjectConfig") == 0 && subobject->arguments.count &&
                    strtoul(subobject->arguments.items[0], NULL, 10) & ALLOWS_ADDITIONS;
        if (program->validator >= 105 && program->validator < 108 &&
            (adds || strcmp(subobject->kind, "RaytracingPipelineConfig1") == 0))
            return shader->flags | SHADER_FLAG(RAY_TRACING_1_1);
    }
    return shader->flags;
}

static uint32_t least_model(const Program *program, const Shader *shader) {
    bool is_new = program->validator >= 108;
    uint64_t flags = shader->flags, low_precision = SHADER_FLAG(LOW_PRECISION) | SHADER_FLAG(NATIVE_16_BITS);
    uint32_t kind = 1U << shader_kind(shader->entry->stage), model = shader->least_model;
    const struct {
        bool applies;
        uint32_t model;
    } needs[] = {
        {flags & (SHADER_FLAG(VIEW_ID) | SHADER_FLAG(BARYCENTRICS)), 61},
        {(flags & low_precision) == low_precision, 62},
        {is_new && (kind & IN_RAYS & ~IN_EXPORTS), 63},
        {is_new && (kind & (IN_MESH | IN_AMPLIFICATION)), 65},
        {kind == IN_NODE, 68},
        {is_new && (kind & IN_GROUPS) && (flags & SHADER_FLAG(DERIVATIVES)), 66},
        {is_new && shader->entry->wave_size_min,
         most_lanes(shader->entry) > shader->entry->wave_size_min ? 68 : 66},
        {is_new, model_for_flags(flags)},
    };
    for (size_t i = 0; i < COUNT_OF(needs); i++)
        if (needs[i].applies && needs[i].model > model)
            model = needs[i].model;
    return model;
}

static void add_function(RuntimeData *data, const Shader *shader, const DxSymbol *function) {
    const Program *program = data->program;
    const EntryPoint *entry = shader->entry;
    ShaderKind kind = function == shader->function ? shader_kind(entry->stage) : KIND_LIBRARY;
    ShaderKind last_kind = program->validator < 105   ? KIND_CALLABLE
                           : program->validator < 108 ? KIND_AMPLIFICATION
                                                      : KIND_NODE;
    uint64_t features = feature_bits(function_flags(program, shader));
    FunctionRecord record = {.name = add_runtime_string(data, function->name)};
    const char *prefix = "\1?", *plain = function->name;
    if (strncmp(plain, prefix, strlen(prefix)) == 0)
        plain = arena_strndup(data->arena, plain + strlen(prefix), strcspn(plain + strlen(prefix), "@"));
    record.unmangled_name = add_runtime_string(data, plain);
    record.resources = add_used_resources(data, function);
    record.dependencies = add_imports(data, function);
    record.shader_info = kind == KIND_NODE ? add_runtime_node(data, shader) : NO_REFERENCE;
    record.flags = entry->node.is_program_entry ? FUNCTION_IS_PROGRAM_ENTRY : 0;
    record.kind = kind;
    record.payload_size = 1U << kind & IN_RAYS ? shader->payload_size : 0;
    record.attributes_size = shader->attributes_size;
    memcpy(record.features, &features, sizeof features);
    record.shader_kinds = shader->shader_kinds & (kind == KIND_LIBRARY ? (2U << last_kind) - 1 : 1U << kind);
    record.least_target = program_version(kind, least_model(program, shader) % 10);
    record.least_lanes = entry->wave_size_min;
    record.most_lanes = most_lanes(entry);
    append_record(data, FUNCTIONS, &record,
                  program->validator < 108 ? offsetof(FunctionRecord, least_lanes) : sizeof record);
}

static uint32_t add_exports(RuntimeData *data, const char *exports) {
    WordVec list = {0};
    vec_push(data->arena, &list, 0);
    for (size_t length; *exports; exports += length + (exports[length] == ';')) {
        length = strcspn(exports, ";");
        if (length)
            vec_push(data->arena, &list,
                     add_runtime_string(data, arena_strndup(data->arena, exports, length)));
    }
    return add_index_list(data, &list);
}

static void fill_subobject(RuntimeData *data, const Subobject *subobject, SubobjectForm form,
                           uint32_t *fields) {
    const char *const *arguments = subobject->arguments.items;
    if (form == NUMBERS) {
        for (uint32_t i = 0; i < subobject->arguments.count; i++)
            fields[i] = strtoul(arguments[i], NULL, 10);
    } else if (form == ASSOCIATION) {
        fields[0] = add_runtime_string(data, arguments[0]);
        fields[1] = add_exports(data, arguments[1]);
    } else if (form == TRIANGLES || form == PROCEDURAL) {
        fields[0] = form == PROCEDURAL;
        for (uint32_t i = 0; i < subobject->arguments.count; i++)
            fields[i + 1] = add_runtime_string(data, arguments[i]);
    } else {
        RootSignature signature;
        Bytes blob = subobject->root_signature_blob;
        if (!blob.count && read_root_signature(data->program->module, arguments[0], subobject->location,
                                               form == LOCAL_SIGNATURE, &signature))
            blob = write_root_signature(data->arena, &signature);
        if (!blob.count)
            return;
        fields[0] = intern_bytes(data, RAW_BYTES, blob.items, blob.count);
        fields[1] = blob.count;
    }
}

static void add_subobject(RuntimeData *data, const Subobject *subobject) {
    for (size_t i = 0; i < SUBOBJECT_KIND_COUNT; i++) {
        if (strcmp(subobject->kind, SUBOBJECT_KINDS[i].name) != 0 ||
            subobject->arguments.count != SUBOBJECT_KINDS[i].argument_count)
            continue;
        SubobjectRecord record = {SUBOBJECT_KINDS[i].kind, add_runtime_string(data, subobject->name)};
        fill_subobject(data, subobject, SUBOBJECT_KINDS[i].form, record.fields);
        append_record(data, SUBOBJECTS, &record, sizeof record);
        return;
    }
    report_error(data->program->module->diagnostics, subobject->location,
                 "the subobject '%s' has the wrong number of values for a %s", subobject->name,
                 subobject->kind);
}

static Bytes join_sections(const RuntimeData *data) {
    static const Section order[] = {STRINGS,         RESOURCES,  FUNCTIONS, INDEX_LISTS,
                                    RAW_BYTES,       SUBOBJECTS, NODE_IDS,  NODE_ATTRIBUTES,
                                    PORT_ATTRIBUTES, PORTS,      NODES};
    Arena *arena = data->arena;
    Bytes body = {0}, part = {0};
    WordVec offsets = {0};
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        const Bytes *content = &data->sections[order[i]];
        uint32_t record_size = data->record_sizes[order[i]], size = align_up(content->count, 4);
        if (!content->count)
            continue;
        vec_push(arena, &offsets, body.count);
        bytes_append_u32(arena, &body, order[i]);
        bytes_append_u32(arena, &body, size + (record_size ? 2 * sizeof(uint32_t) : 0));
        if (record_size) {
            bytes_append_u32(arena, &body, content->count / record_size);
            bytes_append_u32(arena, &body, record_size);
        }
        bytes_append(arena, &body, content->items, content->count);
        bytes_append_zeros(arena, &body, size - content->count);
    }
    bytes_append_u32(arena, &part, FORMAT_VERSION);
    bytes_append_u32(arena, &part, offsets.count);
    vec_each(offset, &offsets)
        bytes_append_u32(arena, &part, *offset + (2 + offsets.count) * sizeof(uint32_t));
    bytes_append(arena, &part, body.items, body.count);
    return part;
}

Bytes write_runtime_data(Program *program) {
    RuntimeData data = {.program = program, .arena = program->arena};
    add_runtime_string(&data, "");
    for (size_t i = 0; i < COUNT_OF(part_order); i++)
        vec_each(binding, &program->tables[part_order[i]])
            add_resource(&data, *binding);
    vec_each(function, &program->dx.definitions)
        if (!(*function)->blocks.count)
            add_runtime_string(&data, (*function)->name);
    vec_each(shader, &program->shaders) {
        if (shader->patch_function)
            add_function(&data, shader->patch_usage, shader->patch_function);
        add_function(&data, shader, shader->function);
    }
    vec_each(subobject, &program->module->interface.subobjects)
        add_subobject(&data, subobject);
    return join_sections(&data);
}
