#include "ir/data_type.h"

#define X(name, text, size) {text, size},
static const struct {
    const char *name;
    uint32_t size;
} SCALARS[] = {EACH_SCALAR(X)};
#undef X

const char *scalar_name(Scalar scalar) {
    return SCALARS[scalar].name;
}

uint32_t scalar_size(Scalar scalar) {
    return SCALARS[scalar].size;
}

bool scalar_is_float(Scalar scalar) {
    return scalar == SCALAR_F16 || scalar == SCALAR_F32 || scalar == SCALAR_F64 ||
           scalar == SCALAR_MIN16_FLOAT;
}

bool scalar_is_minimal(Scalar scalar) {
    return scalar == SCALAR_MIN16_INT || scalar == SCALAR_MIN16_UINT || scalar == SCALAR_MIN16_FLOAT;
}

bool scalar_is_signed(Scalar scalar) {
    return scalar == SCALAR_I8 || scalar == SCALAR_I16 || scalar == SCALAR_I32 || scalar == SCALAR_I64 ||
           scalar == SCALAR_MIN16_INT;
}

static DataType *new_type(Arena *arena, DataType type) {
    return arena_copy(arena, &type, sizeof type);
}

const DataType *data_vector(Arena *arena, Scalar scalar, uint32_t components) {
    DataKind kind = components == 1 ? DATA_SCALAR : DATA_VECTOR;
    return new_type(arena, (DataType){.kind = kind, .scalar = scalar, .rows = 1, .columns = components});
}

const DataType *data_vector_of_one(Arena *arena, Scalar scalar) {
    return new_type(arena, (DataType){DATA_SCALAR, scalar, 1, 1, .is_vector_of_one = true});
}

const DataType *data_unsigned_enum(Arena *arena) {
    return new_type(arena, (DataType){DATA_SCALAR, SCALAR_I32, 1, 1, .is_unsigned_enum = true});
}

const DataType *data_matrix(Arena *arena, Scalar scalar, uint32_t rows, uint32_t columns, bool row_major) {
    return new_type(arena, (DataType){DATA_MATRIX, scalar, rows, columns, row_major});
}

const DataType *data_array(Arena *arena, const DataType *element, uint32_t length) {
    return new_type(arena, (DataType){.kind = DATA_ARRAY, .element = element, .length = length});
}

DataType *data_struct(Arena *arena, const char *name) {
    return new_type(arena, (DataType){.kind = DATA_STRUCT, .name = name});
}

DataMember *data_add_member(Arena *arena, DataType *type, const char *name, const DataType *member) {
    vec_push(arena, &type->members, {.name = name, .type = member, .offset = UNSET, .vulkan_offset = UNSET});
    return &vec_last(&type->members);
}

const DataType *data_step(Arena *arena, const DataType *type, uint32_t index) {
    switch (type->kind) {
    case DATA_STRUCT: return type->members.items[index].type;
    case DATA_ARRAY: return type->element;
    case DATA_MATRIX: return data_vector(arena, type->scalar, type->columns);
    default: return data_vector(arena, type->scalar, 1);
    }
}

const char *data_type_name(Arena *arena, const DataType *type) {
    const char *dimensions = "", *scalar;
    for (; type->kind == DATA_ARRAY; type = type->element)
        dimensions = arena_printf(arena, "%s[%u]", dimensions, type->length);
    scalar = scalar_name(type->scalar);
    switch (type->kind) {
    case DATA_STRUCT: return arena_printf(arena, "%s%s", type->name ? type->name : "struct", dimensions);
    case DATA_MATRIX: return arena_printf(arena, "%s%ux%u%s", scalar, type->rows, type->columns, dimensions);
    case DATA_VECTOR: return arena_printf(arena, "%s%u%s", scalar, type->columns, dimensions);
    default: return arena_printf(arena, "%s%s", scalar, dimensions);
    }
}
