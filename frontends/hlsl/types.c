// Makes types, and answers questions about them.
#include "frontends/hlsl/check/symbols.h"

const BaseInfo base_info[BASE_COUNT] = {
    [BASE_BOOL] = {"bool", SCALAR_BOOL},
    [BASE_LITERAL_INT] = {"literal int", SCALAR_I32, .is_literal = true},
    [BASE_MIN16_INT] = {"min16int", SCALAR_MIN16_INT, 16, .is_minimum = true},
    [BASE_MIN16_UINT] = {"min16uint", SCALAR_MIN16_UINT, 16, .is_unsigned = true, .is_minimum = true},
    [BASE_INT16] = {"int16_t", SCALAR_I16, 16},
    [BASE_UINT16] = {"uint16_t", SCALAR_U16, 16, .is_unsigned = true},
    [BASE_INT] = {"int", SCALAR_I32, 32},
    [BASE_UINT] = {"uint", SCALAR_U32, 32, .is_unsigned = true},
    [BASE_INT64] = {"int64_t", SCALAR_I64, 64},
    [BASE_UINT64] = {"uint64_t", SCALAR_U64, 64, .is_unsigned = true},
    [BASE_PACKED_INT8] = {"int8_t4_packed", SCALAR_U32, 32, .is_unsigned = true},
    [BASE_PACKED_UINT8] = {"uint8_t4_packed", SCALAR_U32, 32, .is_unsigned = true},
    [BASE_LITERAL_FLOAT] = {"literal float", SCALAR_F32, .is_float = true, .is_literal = true},
    [BASE_MIN16_FLOAT] = {"min16float", SCALAR_MIN16_FLOAT, 16, .is_float = true, .is_minimum = true},
    [BASE_FLOAT16] = {"half", SCALAR_F16, 16, .is_float = true},
    [BASE_WIDE_HALF] = {"half", SCALAR_F32, 24, .is_float = true},
    [BASE_FLOAT] = {"float", SCALAR_F32, 32, .is_float = true},
    [BASE_DOUBLE] = {"double", SCALAR_F64, 64, .is_float = true},
};

const Type error_type = {.kind = TYPE_ERROR, .plain = &error_type};
const Type hlsl_void = {.kind = TYPE_VOID, .plain = &hlsl_void};
const Type string_type = {.kind = TYPE_STRING, .plain = &string_type};

static Type *copy_type(Types *types, const Type *model) {
    Type *type = arena_copy(types->arena, model, sizeof *model);
    if (!type->plain)
        type->plain = type;
    return type;
}

static const Type *intern_type(Types *types, Type model) {
    uintptr_t key[] = {model.base,
                       model.columns,
                       model.kind,
                       model.modifiers,
                       (uintptr_t)model.plain,
                       model.length,
                       (uintptr_t)model.element,
                       (uintptr_t)model.object};
    const Type *type = keymap_get(&types->others, key, sizeof key);
    if (!type) {
        type = copy_type(types, &model);
        keymap_put(types->arena, &types->others, key, sizeof key, type);
    }
    return type;
}

static const Type *numeric_type(Types *types, TypeKind kind, Base base, uint32_t rows, uint32_t columns) {
    if (columns > MAX_COMPONENTS)
        return intern_type(types, (Type){.kind = kind, .base = base, .rows = rows, .columns = columns});
    const Type **slot =
        &types->numeric[base][kind == TYPE_MATRIX ? rows : 0][kind == TYPE_SCALAR ? 0 : columns];
    if (!*slot)
        *slot = copy_type(types, &(Type){.kind = kind, .base = base, .rows = rows, .columns = columns});
    return *slot;
}

const Type *hlsl_scalar(Types *types, Base base) {
    return numeric_type(types, TYPE_SCALAR, base, 1, 1);
}

const Type *hlsl_vector(Types *types, Base base, uint32_t components) {
    return numeric_type(types, TYPE_VECTOR, base, 1, components);
}

const Type *hlsl_scalar_or_vector(Types *types, Base base, uint32_t components) {
    return components == 1 ? hlsl_scalar(types, base) : hlsl_vector(types, base, components);
}

const Type *hlsl_matrix(Types *types, Base base, uint32_t rows, uint32_t columns) {
    return numeric_type(types, TYPE_MATRIX, base, rows, columns);
}

const Type *with_base(Types *types, const Type *shape, Base base) {
    return numeric_type(types, shape->kind == TYPE_ENUM ? TYPE_SCALAR : shape->kind, base, shape->rows,
                        shape->columns);
}

const Type *hlsl_array(Types *types, const Type *element, uint32_t length) {
    const Type *plain = element->plain == element ? NULL : hlsl_array(types, element->plain, length);
    return intern_type(types,
                       (Type){.kind = TYPE_ARRAY, .element = element, .length = length, .plain = plain});
}

const Type *object_type(Types *types, const ObjectInfo *object, const Type *element, uint32_t number) {
    bool is_plain = !element || element->plain == element;
    const Type *plain = is_plain ? NULL : object_type(types, object, element->plain, number);
    return intern_type(
        types,
        (Type){.kind = TYPE_OBJECT, .object = object, .element = element, .length = number, .plain = plain});
}

const Type *parameter_type(Types *types, uint32_t index) {
    return intern_type(types, (Type){.kind = TYPE_DEPENDENT, .length = index});
}

const Type *template_as_argument(Types *types, const Template *template) {
    if (template->kind == TEMPLATE_PARAMETER)
        return parameter_type(types, template->position);
    const uintptr_t key[] = {(uintptr_t)template, TYPE_TEMPLATE};
    const Type *type = keymap_get(&types->others, key, sizeof key);
    if (!type) {
        type = copy_type(types, &(Type){.kind = TYPE_TEMPLATE, .template = template});
        keymap_put(types->arena, &types->others, key, sizeof key, type);
    }
    return type;
}

const Type *dependent_type(Types *types, const Template *template, TemplateArguments arguments) {
    Bytes key = {0};
    bytes_append(types->arena, &key, &template, sizeof template);
    bytes_append(types->arena, &key, arguments.items, arguments.count * sizeof *arguments.items);
    const Type *type = keymap_get(&types->others, key.items, key.count);
    if (!type) {
        type =
            copy_type(types, &(Type){.kind = TYPE_DEPENDENT, .template = template, .arguments = arguments});
        keymap_put(types->arena, &types->others, key.items, key.count, type);
    }
    return type;
}

const Type *new_spirv_type(Types *types, const Template *template, TemplateArguments arguments) {
    return copy_type(types, &(Type){.kind = TYPE_SPIRV, .template = template, .arguments = arguments});
}

const Type *record_type(Types *types, TypeKind kind, Record *record, Base base) {
    return copy_type(types, &(Type){.kind = kind, .base = base, .rows = 1, .columns = 1, .record = record});
}

const Type *with_modifiers(Types *types, const Type *type, Qualifiers modifiers) {
    const Qualifiers orientation = QUALIFIER_ROW_MAJOR | QUALIFIER_COLUMN_MAJOR;
    if (type->kind == TYPE_ARRAY)
        return hlsl_array(types, with_modifiers(types, type->element, modifiers), type->length);
    if (type->kind != TYPE_MATRIX)
        modifiers &= ~orientation;
    if (!modifiers || !is_numeric(type))
        return type;
    Type model = *type;
    model.modifiers =
        modifiers | (modifiers & orientation ? type->modifiers & ~orientation : type->modifiers);
    return intern_type(types, model);
}

const Type *indexed_type(Types *types, const Type *type) {
    if (type->kind == TYPE_MATRIX)
        return hlsl_vector(types, type->base, type->columns);
    return is_numeric(type) ? hlsl_scalar(types, type->base) : type->element;
}

const Type *innermost_element(const Type *type) {
    while (type->kind == TYPE_ARRAY)
        type = type->element;
    return type;
}

uint64_t total_elements(const Type *type) {
    return type->kind == TYPE_ARRAY ? type->length * total_elements(type->element) : 1;
}

uint64_t leaf_count(const Type *type) {
    switch (type->kind) {
    case TYPE_ARRAY: return type->length * leaf_count(type->element);
    case TYPE_STRUCT: return type->record->leaf_count;
    case TYPE_VOID: return 0;
    default: return is_numeric(type) ? components_of(type) : 1;
    }
}

const Type *leaf_holder(const Type *type, uint64_t index) {
    if (type->kind == TYPE_ARRAY)
        return leaf_holder(type->element, index % leaf_count(type->element));
    if (type->kind != TYPE_STRUCT)
        return type;
    Variable *const *fields = type->record->fields.items;
    for (uint32_t count = type->record->fields.count; count > 1; count -= count / 2)
        fields += fields[count / 2]->first_leaf <= index ? count / 2 : 0;
    return leaf_holder((*fields)->type, index - (*fields)->first_leaf);
}

bool contains_objects(const Type *type) {
    type = innermost_element(type);
    return type->kind == TYPE_STRUCT ? type->record->has_objects : type->kind >= TYPE_OBJECT;
}

bool contains_long_vectors(const Type *type) {
    type = innermost_element(type);
    return type->kind == TYPE_STRUCT ? type->record->has_long_vectors : is_long_vector(type);
}

bool contains_numbers(const Type *type) {
    type = innermost_element(type);
    return type->kind == TYPE_STRUCT ? type->record->has_numbers
                                     : is_numeric(type) || type->kind == TYPE_SPIRV;
}

bool contains_spirv_types(const Type *type) {
    type = innermost_element(type);
    return type->kind == TYPE_STRUCT ? type->record->has_spirv_types : type->kind == TYPE_SPIRV;
}

bool is_buffer_pointer(const Type *type) {
    return type->kind == TYPE_STRUCT && is_vulkan_template(type->record->template, VULKAN_BUFFER_POINTER);
}

bool derives_from(const Type *derived, const Type *base) {
    if (derived->kind != TYPE_STRUCT)
        return false;
    vec_each(field, &derived->record->fields)
        if ((*field)->is_base_class && ((*field)->type == base || derives_from((*field)->type, base)))
            return true;
    return false;
}

uint64_t packed_size(const Type *type) {
    if (type->kind == TYPE_ARRAY)
        return type->length * packed_size(type->element);
    if (type->kind == TYPE_STRUCT)
        return type->record->size;
    if (is_vulkan_template(type->template, VULKAN_SPIRV_TYPE))
        return (uint64_t)type->arguments.items[SPIRV_TYPE_SIZE].value;
    return is_numeric(type) ? components_of(type) * packed_alignment(type) : 0;
}

uint64_t packed_alignment(const Type *type) {
    type = innermost_element(type);
    if (type->kind == TYPE_STRUCT)
        return type->record->alignment;
    if (is_vulkan_template(type->template, VULKAN_SPIRV_TYPE))
        return (uint64_t)type->arguments.items[SPIRV_TYPE_ALIGNMENT].value;
    return is_numeric(type) ? scalar_size(base_info[type->base].scalar) : 1;
}

Base settled_base(Base base) {
    return base == BASE_LITERAL_INT ? BASE_INT : base == BASE_LITERAL_FLOAT ? BASE_FLOAT : base;
}

static Base common_integer_base(const BaseInfo *left, const BaseInfo *right) {
    uint32_t bits = left->rank_bits > right->rank_bits ? left->rank_bits : right->rank_bits;
    bool is_minimum = (left->is_minimum || !left->rank_bits) && (right->is_minimum || !right->rank_bits);
    Base base = bits == 64 ? BASE_INT64 : bits != 16 ? BASE_INT : is_minimum ? BASE_MIN16_INT : BASE_INT16;
    return left->is_unsigned || right->is_unsigned ? base + 1
                                                   : base; // each unsigned base follows its signed one
}

Base common_base(Base left, Base right) {
    const BaseInfo *left_info = &base_info[left], *right_info = &base_info[right];
    if (left == right)
        return left;
    if (left_info->is_literal && right_info->is_literal)
        return BASE_LITERAL_FLOAT;
    if (left_info->rank_bits && right_info->rank_bits) { // a wide half stays one only among its own kind
        left = left == BASE_WIDE_HALF ? BASE_FLOAT : left;
        right = right == BASE_WIDE_HALF ? BASE_FLOAT : right;
    }
    if (left_info->is_float && right_info->is_float)
        return left > right ? left : right;
    if (left_info->is_float || right_info->is_float)
        return settled_base(left_info->is_float ? left : right);
    return common_integer_base(left_info, right_info);
}

static const char *instance_spelling(Arena *arena, const Name *name, const TemplateArguments *arguments) {
    Bytes text = {0};
    bytes_append_text(arena, &text, name ? name->text : "anonymous");
    vec_each(argument, arguments) {
        bytes_append_text(arena, &text, argument == arguments->items ? "<" : ", ");
        if (argument->type)
            bytes_printf(arena, &text, "%s%s", argument->qualifiers ? "const " : "",
                         type_spelling(arena, argument->type));
        else
            bytes_printf(arena, &text, "%lld", (long long)argument->value);
    }
    if (arguments->count)
        bytes_append_text(arena, &text, ">");
    return text.items;
}

static const char *array_spelling(Arena *arena, const Type *type) {
    Bytes text = {0};
    bytes_append_text(arena, &text, type_spelling(arena, innermost_element(type)));
    for (; type->kind == TYPE_ARRAY; type = type->element)
        bytes_printf(arena, &text, "[%.0u]", type->length);
    return text.items;
}

const char *type_spelling(Arena *arena, const Type *type) {
    const char *base = base_info[type->base].name;
    switch (type->kind) {
    case TYPE_VOID: return "void";
    case TYPE_STRING: return "string";
    case TYPE_TEMPLATE: return type->template->name->text;
    case TYPE_SCALAR: return base;
    case TYPE_VECTOR:
        return arena_printf(arena, is_long_vector(type) ? "vector<%s, %u>" : "%s%u", base, type->columns);
    case TYPE_MATRIX: return arena_printf(arena, "%s%ux%u", base, type->rows, type->columns);
    case TYPE_ARRAY: return array_spelling(arena, type);
    case TYPE_ENUM:
    case TYPE_STRUCT: return instance_spelling(arena, type->record->name, &type->record->arguments);
    case TYPE_SPIRV: return instance_spelling(arena, type->template->name, &type->arguments);
    case TYPE_OBJECT:
        if (!type->element)
            return type->object->name;
        return arena_printf(arena, "%s<%s>", type->object->name, type_spelling(arena, type->element));
    default: return "<unknown>";
    }
}
