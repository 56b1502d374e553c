// Types in a debug module. They are packed, and vectors and matrices are dxc's classes behind a typedef.
#include "targets/dxil/translate/describer.h"

#include <string.h>

enum { TAG_VALUE_PARAMETER = 0x30, IS_PUBLIC = 3 };
enum { MEMBER_SCOPE_FIELD = 5 };

DxNode *file_node(Describer *describer, const char *path) {
    DxModule *dx = describer->dx;
    path = *path ? path : describer->program->module->options->input;
    DxNode *file = keymap_get(&describer->files, path, strlen(path) + 1);
    if (!file) {
        file = debug_node(dx, RECORD_FILE, {false}, NODE(dx_text_node(dx, path)), NODE(dx_text_node(dx, "")));
        keymap_put(dx->arena, &describer->files, path, strlen(path) + 1, file);
    }
    return file;
}

static uint32_t bits_of(uint64_t bytes) {
    return (uint32_t)bytes * BYTE_BITS;
}

static const char *basic_name(const DebugType *scalar) {
    return strcmp(scalar->name, "uint") == 0 ? "unsigned int" : scalar->name;
}

static DxNode *basic_node(DxModule *dx, const char *name, Scalar scalar) {
    uint32_t bits = bits_of(scalar_size(scalar));
    return debug_node(dx, RECORD_BASIC_TYPE, {false}, {TAG_BASIC}, TEXT_NODE(dx, name), {bits}, {bits},
                      {debug_encoding(scalar)});
}

static DxNode *member_node(Describer *describer, const DebugType *owner, const char *name,
                           const DebugType *type, uint64_t offset) {
    DxModule *dx = describer->dx;
    return debug_node(dx, RECORD_DERIVED_TYPE, {false}, {TAG_MEMBER}, TEXT_NODE(dx, name),
                      NODE(file_node(describer, owner->file ? owner->file : "")), {owner->line}, {0},
                      NODE(type_node(describer, type)), {bits_of(type->packed_size)},
                      {bits_of(type->packed_alignment)}, {bits_of(offset)},
                      {owner->kind == DATA_STRUCT ? 0 : IS_PUBLIC}, {0});
}

static DxNode *record_node(Describer *describer, const DebugType *type, const char *name, DxNodeVec members,
                           DxNodeVec parameters) {
    DxModule *dx = describer->dx;
    DxNode *record =
        debug_node(dx, RECORD_COMPOSITE_TYPE, {false}, {type->kind == DATA_STRUCT ? TAG_STRUCT : TAG_CLASS},
                   TEXT_NODE(dx, name), NODE(file_node(describer, type->file ? type->file : "")),
                   {type->line}, {0}, {0}, {bits_of(type->packed_size)}, {bits_of(type->packed_alignment)},
                   {0}, {0}, NODE(dx_list_node(dx, members.items, members.count)), {0}, {0},
                   NODE(parameters.count ? dx_list_node(dx, parameters.items, parameters.count) : NULL), {0});
    vec_each(member, &members)
        (*member)->items[MEMBER_SCOPE_FIELD] = record;
    return record;
}

static DxNode *struct_node(Describer *describer, const DebugType *type) {
    DxNodeVec members = {0};
    for (const DebugMember *member = type->members; member < type->members + type->count; member++)
        vec_push(describer->dx->arena, &members,
                 member_node(describer, type, member->name, member->type, member->packed_offset));
    return record_node(describer, type, type->name, members, (DxNodeVec){0});
}

static DxNode *count_parameter(DxModule *dx, const char *name, uint32_t count) {
    return debug_node(dx, RECORD_VALUE_PARAMETER, {false}, {TAG_VALUE_PARAMETER}, TEXT_NODE(dx, name),
                      NODE(basic_node(dx, "int", SCALAR_I32)), NODE(dx_number_node(dx, count)));
}

static DxNode *class_node(Describer *describer, const DebugType *type) {
    DxModule *dx = describer->dx;
    Arena *arena = dx->arena;
    bool is_matrix = type->kind == DATA_MATRIX;
    const DebugType *row = is_matrix ? type->element : type, *scalar = row->element;
    DxNodeVec members = {0}, parameters = {0};
    for (uint32_t i = 0; i < (is_matrix ? type->count : 1) * row->count; i++) {
        const char *name = is_matrix ? arena_printf(arena, "_%u%u", i / row->count + 1, i % row->count + 1)
                                     : arena_printf(arena, "%c", "xyzw"[i]);
        vec_push(arena, &members, member_node(describer, type, name, scalar, i * scalar->packed_size));
    }
    vec_push(arena, &parameters,
             debug_node(dx, RECORD_TYPE_PARAMETER, {false}, TEXT_NODE(dx, "element"),
                        NODE(type_node(describer, scalar))));
    if (is_matrix)
        vec_push(arena, &parameters, count_parameter(dx, "row_count", type->count));
    vec_push(arena, &parameters, count_parameter(dx, is_matrix ? "col_count" : "element_count", row->count));
    const char *name =
        is_matrix ? arena_printf(arena, "matrix<%s, %u, %u>", basic_name(scalar), type->count, row->count)
                  : arena_printf(arena, "vector<%s, %u>", basic_name(scalar), row->count);
    DxNode *record = record_node(describer, type, name, members, parameters);
    return !*type->name
               ? record
               : debug_node(dx, RECORD_DERIVED_TYPE, {false}, {TAG_TYPEDEF}, TEXT_NODE(dx, type->name),
                            NODE(file_node(describer, "")), {0}, {0}, NODE(record), {0}, {0}, {0}, {0}, {0});
}

// One node has all the dimensions.
static DxNode *array_node(Describer *describer, const DebugType *type) {
    DxModule *dx = describer->dx;
    DxNodeVec ranges = {0};
    const DebugType *element = type;
    for (; element->kind == DATA_ARRAY; element = element->element)
        vec_push(dx->arena, &ranges, debug_node(dx, RECORD_RANGE, {false}, {element->count}, {0}));
    return debug_node(dx, RECORD_COMPOSITE_TYPE, {false}, {TAG_ARRAY}, {0}, {0}, {0}, {0},
                      NODE(type_node(describer, element)), {bits_of(type->packed_size)},
                      {bits_of(type->packed_alignment)}, {0}, {0},
                      NODE(dx_list_node(dx, ranges.items, ranges.count)), {0}, {0}, {0}, {0});
}

DxNode *type_node(Describer *describer, const DebugType *type) {
    DxNode *node = type ? map_get(&describer->nodes, type) : NULL;
    if (node || !type)
        return node;
    node = type->kind == DATA_SCALAR   ? basic_node(describer->dx, basic_name(type), type->scalar)
           : type->kind == DATA_STRUCT ? struct_node(describer, type)
           : type->kind == DATA_ARRAY  ? array_node(describer, type)
                                       : class_node(describer, type);
    map_put(describer->dx->arena, &describer->nodes, type, node);
    return node;
}
