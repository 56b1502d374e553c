// Reflection as a header for C and C++. Structs are packed and padded by hand, so that no C compiler's
// own rules matter.
#include "driver/reflection_header.h"

#include "ir/kernel_signature.h"
#include "ir/passes/memory/pointer_identities.h"
#include "support/c_text.h"

#include <ctype.h>
#include <string.h>

typedef struct Field {
    const char *name;
    const DataType *type;
    uint32_t offset;
} Field;

typedef Vec(Field) Fields;

static const char *const C_SCALARS[SCALAR_COUNT] = {
    [SCALAR_VOID] = "uint8_t",      [SCALAR_BOOL] = "uint32_t",     [SCALAR_I8] = "int8_t",
    [SCALAR_U8] = "uint8_t",        [SCALAR_I16] = "int16_t",       [SCALAR_U16] = "uint16_t",
    [SCALAR_I32] = "int32_t",       [SCALAR_U32] = "uint32_t",      [SCALAR_I64] = "int64_t",
    [SCALAR_U64] = "uint64_t",      [SCALAR_F16] = "uint16_t",      [SCALAR_F32] = "float",
    [SCALAR_F64] = "double",        [SCALAR_MIN16_INT] = "int32_t", [SCALAR_MIN16_UINT] = "uint32_t",
    [SCALAR_MIN16_FLOAT] = "float",
};

static const char *unique_name(Arena *arena, KeyMap *taken, const char *wanted) {
    const char *name = c_identifier(arena, wanted);
    for (uint64_t uses = 0; (uses = keymap_get_number(taken, name, strlen(name)));) {
        keymap_put_number(arena, taken, name, strlen(name), uses + 1);
        name = arena_printf(arena, "%s_%u", name, (unsigned)uses + 1);
    }
    keymap_put_number(arena, taken, name, strlen(name), 1);
    return name;
}

static const char *global_name(Header *header, const char *scope, const char *name, const char *suffix) {
    return unique_name(
        header->arena, &header->taken,
        arena_printf(header->arena, "%s_%s%s%s", header->prefix, scope, name + (*name == '$'), suffix));
}

void define_number(Header *header, const char *scope, const char *name, const char *suffix, uint32_t value) {
    if (value != UNSET)
        bytes_printf(header->arena, &header->constants, "#define %s %u\n",
                     global_name(header, scope, name, suffix), value);
}

void define_text(Header *header, const char *scope, const char *name, const char *text) {
    bytes_printf(header->arena, &header->constants, "#define %s %s\n", global_name(header, scope, name, ""),
                 text);
}

static const char *struct_name(Header *header, const DataType *type, LayoutRule rule);

// Returns the bytes that the declaration takes, which are at most `room`: the next member may lie in
// what would be the padding of an array's last element.
static uint32_t declare(Header *header, Bytes *text, const DataType *type, LayoutRule rule, const char *name,
                        uint32_t room) {
    Arena *arena = header->arena;
    const Layout *layout = layout_of(&header->module->layouts, type, rule);
    if (type->kind == DATA_STRUCT) {
        bytes_printf(arena, text, "%s %s;", struct_name(header, type, rule), name);
        return layout->size;
    }
    if (type->kind != DATA_ARRAY) {
        uint32_t unit = scalar_size(type->scalar), lines = type->row_major ? type->rows : type->columns;
        bool is_table = !is_laid_out_as_vector(type, rule) && lines * layout->stride <= room;
        const char *extent = is_table ? arena_printf(arena, "[%u][%u]", lines, layout->stride / unit)
                             : type->kind == DATA_SCALAR ? ""
                                                         : arena_printf(arena, "[%u]", layout->size / unit);
        bytes_printf(arena, text, "%s %s%s;", C_SCALARS[type->scalar], name, extent);
        return is_table ? lines * layout->stride : layout->size;
    }
    uint32_t whole = type->length - ((uint64_t)type->length * layout->stride > room),
             used = whole * layout->stride;
    const char *array = arena_printf(arena, "%s[%u]", name, whole);
    Bytes padded = {0};
    uint32_t padding =
        layout->stride - declare(header, &padded, type->element, rule, "value", layout->stride);
    if (whole && padding)
        bytes_printf(arena, text, "struct { %s uint8_t padding[%u]; } %s;", padded.items, padding, array);
    else if (whole)
        declare(header, text, type->element, rule, array, layout->stride);
    if (whole == type->length)
        return used;
    bytes_append_text(arena, text, whole ? " " : "");
    return used + declare(header, text, type->element, rule,
                          whole ? arena_printf(arena, "%s_last", name) : name, room - used);
}

static void sort_by_offset(Fields *fields) {
    for (uint32_t i = 1; i < fields->count; i++) {
        for (Field *field = &fields->items[i]; field > fields->items && field[-1].offset > field->offset;
             field--) {
            Field later = field[-1];
            field[-1] = *field;
            *field = later;
        }
    }
}

static void write_struct(Header *header, const char *name, Fields fields, LayoutRule rule, uint32_t size) {
    Arena *arena = header->arena;
    Bytes body = {0}, assertions = {0};
    KeyMap taken = {0};
    uint32_t end = 0;
    sort_by_offset(&fields);
    for (uint32_t i = 0; i <= fields.count; i++) {
        const Field *field = i < fields.count ? &fields.items[i] : NULL;
        uint32_t offset = field ? field->offset : size,
                 own = field ? layout_of(&header->module->layouts, field->type, rule)->size : 0;
        if (offset > end)
            bytes_printf(arena, &body, "    uint8_t %s[%u];\n", unique_name(arena, &taken, "padding"),
                         offset - end);
        end = offset > end ? offset : end;
        if (!own || offset < end)
            continue;
        const char *member = unique_name(arena, &taken, field->name);
        uint32_t room = (i + 1 < fields.count ? field[1].offset : size) - offset;
        bytes_append_text(arena, &body, "    ");
        end += declare(header, &body, field->type, rule, member, room > own ? room : own);
        bytes_printf(arena, &body, "%s\n",
                     field->type->kind != DATA_MATRIX ? ""
                     : field->type->row_major         ? " /* row by row */"
                                                      : " /* column by column */");
        bytes_printf(arena, &assertions, "static_assert(offsetof(%s, %s) == %u, \"offset\");\n", name, member,
                     offset);
    }
    if (end)
        bytes_printf(arena, &header->structs,
                     "\ntypedef struct %s {\n%s} %s;\n%sstatic_assert(sizeof(%s) == %u, \"size\");\n", name,
                     body.items, name, assertions.count ? assertions.items : "", name, end);
}

static Fields fields_of(Header *header, const DataType *type, LayoutRule rule) {
    Fields fields = {0};
    if (type->kind != DATA_STRUCT)
        vec_push(header->arena, &fields, {"value", type, 0});
    for (uint32_t i = 0; i < type->members.count; i++)
        vec_push(header->arena, &fields,
                 {type->members.items[i].name, type->members.items[i].type,
                  layout_of(&header->module->layouts, type, rule)->offsets[i]});
    return fields;
}

static const char *struct_name(Header *header, const DataType *type, LayoutRule rule) {
    const char *name = map_get(&header->struct_names[rule], type);
    if (!name) {
        name = global_name(header, "", type->name && *type->name ? type->name : "unnamed", "");
        map_put(header->arena, &header->struct_names[rule], type, name);
        write_struct(header, name, fields_of(header, type, rule), rule,
                     layout_of(&header->module->layouts, type, rule)->size);
    }
    return name;
}

const char *header_scope(Header *header, uint32_t entry) {
    const Interface *interface = &header->module->interface;
    return entry != UNSET && interface->entries.count > 1
               ? arena_printf(header->arena, "%s_", interface->entries.items[entry].name)
               : "";
}

static void write_slots(Header *header, const char *scope, const Resource *resource) {
    const Resource *all = header->module->interface.resources.items;
    bool is_first = true;
    vec_each(slot, &header->module->slots) {
        if (&all[slot->resource] != resource)
            continue;
        const char *which = slot->sampler != UNSET ? all[slot->sampler].name
                            : slot->is_counter     ? "COUNTER"
                            : is_first             ? NULL
                                                   : slot->table;
        is_first &= which != NULL;
        define_number(header, scope,
                      which ? arena_printf(header->arena, "%s_%s", resource->name, which) : resource->name,
                      "_SLOT", slot->index);
    }
}

static void write_resource(Header *header, const Resource *resource) {
    const char *scope = header_scope(header, resource->kernel), *name = resource->name;
    if (header->module->target->becomes_text) {
        write_slots(header, scope, resource);
    } else if (header->module->target->has_descriptor_sets && !resource->is_push_constant) {
        define_number(header, scope, name, "_SET", resource->vulkan_set);
        define_number(header, scope, name, "_BINDING", resource->vulkan_binding);
        define_number(header, scope, name, "_COUNTER_BINDING", resource->vulkan_counter_binding);
    } else if (!header->module->target->has_descriptor_sets && resource->register_number != UNSET) {
        define_number(header, scope, name, "_REGISTER", resource->register_number);
        define_number(header, scope, name, "_SPACE",
                      resource->register_space == UNSET ? 0 : resource->register_space);
    }
    if (!resource->type || !resource_is_buffer(resource))
        return;
    uint32_t stride = layout_element_stride(&header->module->layouts, resource->type, resource->layout);
    if (!resource_is_buffer_of_rows(resource))
        define_number(header, scope, name, "_STRIDE", stride);
    if (resource_is_buffer_of_rows(resource))
        write_struct(header, global_name(header, scope, name, ""),
                     fields_of(header, resource->type, resource->layout), resource->layout, stride);
    else if (resource->type->kind == DATA_STRUCT)
        struct_name(header, resource->type, resource->layout);
}

// On targets with pointers, all arguments lie in one block.
static void write_argument_block(Header *header, const char *scope, const EntryPoint *entry) {
    Fields fields = {0};
    uint32_t size = 0;
    for (uint32_t i = 0; i < entry->arguments.count; i++) {
        const KernelArgument *argument = &entry->arguments.items[i];
        const DataType *type =
            argument->kind == ARGUMENT_VALUE ? argument->type : data_vector(header->arena, SCALAR_U64, 1);
        define_number(header, scope, argument->name, "_INDEX", i);
        if (argument->offset == UNSET)
            continue;
        if (argument->kind == ARGUMENT_LOCAL && i + 1 < entry->arguments.count &&
            argument[1].offset < argument->offset + sizeof(uint64_t))
            type = data_vector(header->arena, SCALAR_U32, 1);
        vec_push(header->arena, &fields, {argument->name, type, argument->offset});
        size = argument->offset + layout_of(&header->module->layouts, type, LAYOUT_OPENCL)->size;
    }
    write_struct(header, global_name(header, scope, "Arguments", ""), fields, LAYOUT_OPENCL, size);
}

static void write_entry(Header *header, uint32_t index) {
    const Module *module = header->module;
    const EntryPoint *entry = &module->interface.entries.items[index];
    const char *scope = header_scope(header, index), *renamed = module->entry_symbol ? module->entry_symbol
                                                                : module->target->is_vulkan
                                                                    ? module->options->spirv_entry_name
                                                                    : NULL;
    define_text(header, scope, "ENTRY_POINT", c_string(header->arena, renamed ? renamed : entry->name));
    for (int axis = 0; axis < 3 && entry->group_size[0]; axis++)
        define_number(header, scope, "GROUP_SIZE_", (char[]){"XYZ"[axis], 0}, entry->group_size[axis]);
    if (entry->wave_size_min) {
        define_number(header, scope, "WAVE_SIZE_MIN", "", entry->wave_size_min);
        define_number(header, scope, "WAVE_SIZE_MAX", "",
                      entry->wave_size_max ? entry->wave_size_max : entry->wave_size_min);
    }
    vec_each(argument, &entry->arguments) {
        if (argument->local_bytes)
            define_number(header, scope, argument->name, "_BYTES", argument->local_bytes);
        if (argument->spec_constant != UNSET) {
            define_number(header, scope, argument->name, "_LENGTH_ID",
                          module->interface.spec_constants.items[argument->spec_constant].id);
            define_number(header, scope, argument->name, "_LENGTH_UNIT", argument->local_stride);
        }
    }
    if (find_launch_word(entry, LAUNCH_IDENTITY, 0))
        define_text(header, scope, "NULL_IDENTITY", arena_printf(header->arena, "%#xu", IDENTITY_NULL));
    if (entry->is_kernel)
        write_argument_block(header, scope, entry);
}

static void write_baseline(Header *header, const Baseline *baseline) {
    char *name = arena_strdup(header->arena, baseline->key);
    for (char *letter = name; *letter; letter++)
        *letter = (char)toupper(*letter);
    define_text(header, "", name, c_string(header->arena, baseline->value));
}

static void write_print_formats(Header *header) {
    Bytes list = {0};
    vec_each(format, &header->module->print_formats)
        bytes_printf(header->arena, &list, "%s%s", list.count ? ", " : "", c_string(header->arena, *format));
    if (list.count)
        define_text(header, "", "PRINT_FORMATS", list.items);
}

static void write_program_variables(Header *header, Bytes content) {
    enum { BYTES_IN_A_LINE = 24 };
    Bytes text = {0};
    for (uint32_t i = 0, count = length_without_last_zeros(content); i < count || !i; i++)
        bytes_printf(header->arena, &text, "%s%u,", i % BYTES_IN_A_LINE ? "" : "\\\n    ",
                     (uint8_t)content.items[i]);
    define_number(header, "", "PROGRAM_VARIABLES_SIZE", "", content.count);
    define_text(header, "", "PROGRAM_VARIABLES_BYTES", text.items);
}

Bytes reflect_as_header(Module *module, const char *prefix) {
    Arena *arena = module->arena;
    Header header = {module, arena, c_identifier(arena, prefix)};
    const Interface *interface = &module->interface;
    for (uint32_t i = 0; i < interface->entries.count; i++)
        write_entry(&header, i);
    vec_each(resource, &interface->resources)
        if (is_reflected(module, resource))
            write_resource(&header, resource);
    vec_each(constant, &interface->spec_constants)
        if (!strchr(constant->name, '.')) // the length of a local argument, which its entry point has
            define_number(&header, "", constant->name, "_ID", constant->id);
    vec_each(baseline, &module->baselines)
        write_baseline(&header, baseline);
    vec_each(feature, &module->required_features)
        define_number(&header, "NEEDS_", *feature, "", 1);
    write_print_formats(&header);
    if (module->target->has_descriptor_sets && !module->target->becomes_text)
        write_vulkan_lists(&header);
    if (interface->program_variables.count)
        write_program_variables(&header, interface->program_variables);
    Bytes file = {0};
    bytes_printf(arena, &file,
                 "/* Generated by Kiln for the target %s; reflection version %d. */\n#pragma once\n\n"
                 "#include <assert.h>\n#include <stddef.h>\n#include <stdint.h>\n\n%s",
                 module->options->target, REFLECTION_VERSION,
                 header.constants.count ? header.constants.items : "");
    if (header.structs.count)
        bytes_printf(arena, &file, "\n#pragma pack(push, 1)\n%s\n#pragma pack(pop)\n", header.structs.items);
    return file;
}
