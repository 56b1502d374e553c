// The types of resources and payloads, and the annotations from which Direct3D reflects their members.
#include "targets/dxil/program.h"

DxType *host_scalar_type(Program *program, Scalar scalar) {
    if (scalar == SCALAR_HANDLE)
        return dx_operand_type(&program->dx, 'H', NULL);
    uint32_t bits = scalar_is_minimal(scalar) ? 16 : scalar_size(scalar) * 8;
    return dx_derived_type(&program->dx, scalar_is_float(scalar) ? DX_FLOAT : DX_INTEGER, NULL, bits);
}

static DxType *matrix_class(Program *program, const DataType *type) {
    DxModule *dx = &program->dx;
    DxType *row = dx_derived_type(dx, DX_VECTOR, host_scalar_type(program, type->scalar), type->columns);
    DxType *rows = dx_derived_type(dx, DX_ARRAY, row, type->rows);
    const char *scalar = scalar_name(type->scalar);
    return dx_struct_type(
        dx, arena_printf(program->arena, "class.matrix.%s.%u.%u", scalar, type->rows, type->columns), &rows,
        1);
}

// A payload or a record has arrays for vectors, so that its scalars have addresses.
static DxType *convert_type(Program *program, const DataType *type, TypeForm form) {
    DxModule *dx = &program->dx;
    DxTypeKind vector = form == PAYLOAD_FORM || form == RECORD_FORM ? DX_ARRAY : DX_VECTOR;
    switch (type->kind) {
    case DATA_SCALAR: return host_scalar_type(program, type->scalar);
    case DATA_VECTOR:
        return dx_derived_type(dx, vector, host_scalar_type(program, type->scalar), type->columns);
    case DATA_MATRIX: {
        if (form == LINKED_FORM)
            return matrix_class(program, type);
        if (form == RECORD_FORM)
            return dx_derived_type(dx, DX_ARRAY, host_scalar_type(program, type->scalar),
                                   type->rows * type->columns);
        DxType *line = dx_derived_type(dx, vector, host_scalar_type(program, type->scalar),
                                       type->row_major ? type->columns : type->rows);
        uint32_t lines = type->row_major ? type->rows : type->columns;
        // The validator wants a constant buffer's arrays to start a row, which one line need not.
        return form == HOST_FORM && lines == 1 ? line : dx_derived_type(dx, DX_ARRAY, line, lines);
    }
    case DATA_ARRAY:
        return dx_derived_type(dx, DX_ARRAY, convert_type(program, type->element, form), type->length);
    case DATA_STRUCT: break;
    }
    Map *known = &program->struct_types[form];
    DxType *result = map_get(known, type);
    if (result)
        return result;
    DxType **members = arena_array(program->arena, DxType *, type->members.count);
    for (uint32_t i = 0; i < type->members.count; i++)
        members[i] = convert_type(program, type->members.items[i].type, form);
    const char *name =
        arena_printf(program->arena, "struct.%s", type->name && *type->name ? type->name : "anon");
    result = dx_struct_type(dx, name, members, type->members.count);
    map_put(program->arena, known, type, result);
    return result;
}

DxType *linked_type(Program *program, const DataType *type) {
    return convert_type(program, type, LINKED_FORM);
}

DxType *node_record_type(Program *program, const DataType *type) {
    return convert_type(program, type, RECORD_FORM);
}

// A payload's members that are payloads have qualifiers of their own.
static void annotate_payload(Program *program, const DataType *type) {
    DxModule *dx = &program->dx;
    if (type->kind == DATA_ARRAY)
        annotate_payload(program, type->element);
    if (type->kind != DATA_STRUCT || map_get(&program->annotated_payloads, type))
        return;
    map_put(program->arena, &program->annotated_payloads, type, program);
    DxNode **members = arena_array(program->arena, DxNode *, type->members.count);
    bool has_access = type->has_payload_access;
    for (uint32_t i = 0; i < type->members.count; i++) {
        members[i] = dx_numbers(dx, 0, type->members.items[i].payload_access);
        has_access |= type->members.items[i].payload_access != 0;
    }
    if (has_access && program->model >= 66) {
        DxNodeVec *annotations = &program->payload_annotations;
        if (!annotations->count)
            vec_push(program->arena, annotations, dx_number_node(dx, ANNOTATES_STRUCTS));
        vec_push(program->arena, annotations,
                 dx_value_node(dx, dx_undef(dx, convert_type(program, type, PAYLOAD_FORM))));
        vec_push(program->arena, annotations, dx_list_node(dx, members, type->members.count));
    }
    vec_each(member, &type->members)
        annotate_payload(program, member->type);
}

DxType *payload_type(Program *program, const DataType *type) {
    DxType *converted = convert_type(program, type, PAYLOAD_FORM);
    if (type->kind != DATA_STRUCT)
        return dx_struct_type(&program->dx, "struct.Payload", &converted, 1);
    annotate_payload(program, type);
    return converted;
}

static bool has_members(const Binding *binding) {
    return binding->kind == DXR_CONSTANT_BUFFER || binding->kind == DXR_TEXTURE_BUFFER;
}

// The struct that stands for a resource: a block's own members, or else one member for its content.
static DxType *resource_struct(Program *program, const Binding *binding) {
    const Resource *resource = binding->resource;
    const char *kind = resource_type_name(program->arena, resource);
    if (!resource->type || binding->kind == DXR_RAW_BUFFER)
        return dx_struct_type(&program->dx, arena_printf(program->arena, "struct.%s", kind), &program->dx.i32,
                              1);
    DxType *content = convert_type(program, resource->type, HOST_FORM);
    if (resource->is_cbuffer_block)
        return dx_struct_type(&program->dx, resource->name, content->members, content->size);
    const char *name = has_members(binding) ? resource->name
                                            : arena_printf(program->arena, "class.%s<%s>", kind,
                                                           data_type_name(program->arena, resource->type));
    return dx_struct_type(&program->dx, name, &content, 1);
}

static DxType *one_for_each(Program *program, const Binding *binding, DxType *type) {
    uint32_t length = binding->resource->array_length;
    return length ? dx_derived_type(&program->dx, DX_ARRAY, type, length == UNBOUNDED ? 0 : length) : type;
}

// From shader model 6.6 on, a library's resources are variables that hold handles.
DxSymbol *binding_global(Program *program, Binding *binding) {
    if (!binding->global) {
        DxType *type = program->is_library && program->model >= 66 ? dx_operand_type(&program->dx, 'H', NULL)
                                                                   : resource_struct(program, binding);
        binding->global =
            dx_add_global(&program->dx, binding->resource->name, one_for_each(program, binding, type), 0);
        binding->global->is_constant = true;
    }
    return binding->global;
}

DxValue *declared_binding(Program *program, Binding *binding) {
    DxValue *global = &binding_global(program, binding)->value;
    DxType *type = dx_derived_type(&program->dx, DX_POINTER,
                                   one_for_each(program, binding, resource_struct(program, binding)), 0);
    return global->type == type ? global : dx_constant(&program->dx, DX_CONSTANT_CAST, type, &global, 1);
}

typedef struct Annotator {
    Program *program;
    DxNodeVec items;
    Map done; // by DxType
} Annotator;

static void annotate_struct(Annotator *annotator, const DataType *type, DxType *converted, LayoutRule rule,
                            const Binding *buffer);

static bool reads_any(const Binding *buffer, uint32_t offset, uint32_t size) {
    for (uint32_t word = offset / 4; word * 4 < offset + size && word < buffer->read_words.count; word++)
        if (buffer->read_words.items[word])
            return true;
    return false;
}

static DxNode *annotate_bit_fields(DxModule *dx, const DataMember *member) {
    DxNodeVec fields = {0};
    vec_each(field, &member->bit_fields) {
        DxNodeVec tags = {0};
        dx_add_tag(dx, &tags, FIELD_TAG_NAME, dx_text_node(dx, field->name));
        dx_add_tag(dx, &tags, FIELD_TAG_COMPONENT, dx_number_node(dx, encode_component(field->scalar)));
        dx_add_tag(dx, &tags, FIELD_TAG_BIT_WIDTH, dx_number_node(dx, field->width));
        vec_push(dx->arena, &fields, dx_list_node(dx, tags.items, tags.count));
    }
    return dx_list_node(dx, fields.items, fields.count);
}

static DxNode *annotate_member(Annotator *annotator, const DataMember *member, uint32_t offset,
                               LayoutRule rule, const Binding *buffer) {
    Program *program = annotator->program;
    DxModule *dx = &program->dx;
    const DataType *leaf = member->type;
    while (leaf->kind == DATA_ARRAY)
        leaf = leaf->element;
    DxNodeVec tags = {0};
    bool has_bit_fields = member->bit_fields.count && program->validator >= 107;
    if (has_bit_fields)
        dx_add_tag(dx, &tags, FIELD_TAG_BIT_FIELDS, annotate_bit_fields(dx, member));
    else
        dx_add_tag(dx, &tags, FIELD_TAG_NAME, dx_text_node(dx, member->name ? member->name : ""));
    if (leaf->is_vector_of_one && program->validator >= 108)
        dx_add_tag(dx, &tags, FIELD_TAG_VECTOR_SIZE, dx_number_node(dx, 1));
    if (leaf->kind == DATA_MATRIX)
        dx_add_tag(dx, &tags, FIELD_TAG_MATRIX,
                   dx_numbers(dx, leaf->rows, leaf->columns,
                              leaf->row_major ? MATRIX_ROW_MAJOR : MATRIX_COLUMN_MAJOR));
    dx_add_tag(dx, &tags, FIELD_TAG_OFFSET, dx_number_node(dx, offset));
    if (leaf->kind == DATA_STRUCT)
        annotate_struct(annotator, leaf, convert_type(program, leaf, HOST_FORM), rule, NULL);
    else if (encode_component(leaf->scalar))
        dx_add_tag(dx, &tags, FIELD_TAG_COMPONENT,
                   dx_number_node(dx, encode_component(leaf->is_unsigned_enum ? SCALAR_U32 : leaf->scalar)));
    if (buffer && reads_any(buffer, offset, layout_of(&program->module->layouts, member->type, rule)->size))
        dx_add_tag(dx, &tags, FIELD_TAG_IS_USED, dx_value_node(dx, dx_bool(dx, true)));
    return dx_list_node(dx, tags.items, tags.count);
}

static void annotate_struct(Annotator *annotator, const DataType *type, DxType *converted, LayoutRule rule,
                            const Binding *buffer) {
    Program *program = annotator->program;
    if (map_get(&annotator->done, converted))
        return;
    map_put(program->arena, &annotator->done, converted, converted);
    const Layout *layout = layout_of(&program->module->layouts, type, rule);
    DxNode **items = arena_array(program->arena, DxNode *, type->members.count + 1);
    items[0] = dx_number_node(&program->dx, layout->size);
    for (uint32_t i = 0; i < type->members.count; i++)
        items[i + 1] = annotate_member(annotator, &type->members.items[i], layout->offsets[i], rule, buffer);
    vec_push(program->arena, &annotator->items,
             dx_value_node(&program->dx, dx_undef(&program->dx, converted)));
    vec_push(program->arena, &annotator->items, dx_list_node(&program->dx, items, type->members.count + 1));
}

// Annotations hold constant buffer offsets even for a structured buffer, whose own follow from the types.
static void annotate_binding(Annotator *annotator, const Binding *binding) {
    Program *program = annotator->program;
    const Resource *resource = binding->resource;
    const DataType *type = resource->type;
    if (!resource->is_cbuffer_block) {
        DataType *wrapper = data_struct(program->arena, resource->name);
        data_add_member(program->arena, wrapper, has_members(binding) ? resource->name : "h", type);
        type = wrapper;
    }
    annotate_struct(annotator, type, resource_struct(program, binding),
                    has_members(binding) ? resource->layout : LAYOUT_D3D_CONSTANT,
                    has_members(binding) ? binding : NULL);
}

DxNode *annotate_resources(Program *program) {
    Annotator annotator = {.program = program};
    vec_push(program->arena, &annotator.items, dx_number_node(&program->dx, ANNOTATES_STRUCTS));
    for (size_t i = 0; i < COUNT_OF(part_order); i++)
        vec_each(binding, &program->tables[part_order[i]])
            if (has_members(*binding) || (*binding)->kind == DXR_STRUCTURED_BUFFER)
                annotate_binding(&annotator, *binding);
    return annotator.items.count > 1
               ? dx_list_node(&program->dx, annotator.items.items, annotator.items.count)
               : NULL;
}
