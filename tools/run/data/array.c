#include "tools/run/data/array.h"

#include <string.h>

static void add_leaves(Layouts *layouts, const DataType *type, LayoutRule rule, uint32_t offset,
                       Element *element) {
    const Layout *layout = layout_of(layouts, type, rule);
    if (type->kind == DATA_STRUCT) {
        for (uint32_t i = 0; i < type->members.count; i++)
            add_leaves(layouts, type->members.items[i].type, rule, offset + layout->offsets[i], element);
    } else if (type->kind == DATA_ARRAY) {
        for (uint32_t i = 0; i < type->length; i++)
            add_leaves(layouts, type->element, rule, offset + i * layout->stride, element);
    } else {
        MatrixStrides strides = layout_matrix_strides(layouts, type, rule);
        for (uint32_t i = 0; i < type->rows * type->columns; i++)
            vec_push(layouts->arena, &element->leaves,
                     {offset + i / type->columns * strides.row + i % type->columns * strides.column,
                      type->scalar});
    }
}

Element element_of(Layouts *layouts, const DataType *type, LayoutRule rule) {
    Element element = {0};
    if (type && (type->kind != DATA_SCALAR || type->scalar != SCALAR_VOID)) {
        element.stride = layout_element_stride(layouts, type, rule);
        add_leaves(layouts, type, rule, 0, &element);
    }
    return element;
}

Element packed_element(Arena *arena, Scalar scalar, uint32_t count) {
    Element element = {.stride = count * scalar_size(scalar)};
    for (uint32_t i = 0; i < count; i++)
        vec_push(arena, &element.leaves, {i * scalar_size(scalar), scalar});
    return element;
}

bool is_homogeneous(const Element *element) {
    vec_each(leaf, &element->leaves)
        if (leaf->scalar != element->leaves.items[0].scalar)
            return false;
    return true;
}

size_t element_count(const Array *array) {
    return array->element.stride ? array->size / array->element.stride : 0;
}

size_t scalar_count(const Array *array) {
    return element_count(array) * array->element.leaves.count;
}

uint32_t array_rank(const Array *array) {
    uint32_t rank = 0;
    while (rank < MOST_DIMENSIONS && array->shape[rank])
        rank++;
    return rank;
}

Scalar scalar_type_at(const Array *array, size_t index) {
    return array->element.leaves.items[index % array->element.leaves.count].scalar;
}

char *scalar_at(const Array *array, size_t index) {
    const Element *element = &array->element;
    return array->bytes + index / element->leaves.count * element->stride +
           element->leaves.items[index % element->leaves.count].offset;
}

bool allocate_elements(Arena *arena, Array *array, uint64_t count) {
    if (count > MOST_DATA_BYTES || count * array->element.stride > MOST_DATA_BYTES)
        return false;
    array->size = count * array->element.stride;
    array->bytes = arena_alloc(arena, array->size);
    return true;
}

Array with_layout(Arena *arena, const Array *array, const Element *element) {
    Array moved = *array;
    if (element->stride == array->element.stride &&
        memcmp(element->leaves.items, array->element.leaves.items, element->leaves.count * sizeof(Leaf)) == 0)
        return moved; // with what lies between the scalars, such as the rest of a union
    moved.element = *element;
    moved.size = element_count(array) * element->stride;
    moved.bytes = arena_alloc(arena, moved.size);
    for (size_t i = 0; i < scalar_count(array); i++)
        memcpy(scalar_at(&moved, i), scalar_at(array, i), scalar_size(scalar_type_at(array, i)));
    return moved;
}
