// Memory seen as elements of one type, each a row of scalars.
#pragma once

#include "ir/layout.h"

typedef struct Leaf {
    uint32_t offset;
    Scalar scalar;
} Leaf;

// The scalars of a type in the source's order, a matrix row by row.
typedef struct Element {
    Vec(Leaf) leaves;
    uint32_t stride;
} Element;

enum { MOST_DIMENSIONS = 4 };

#define MOST_DATA_BYTES ((size_t)INT32_MAX)

typedef struct Array {
    char *bytes;
    size_t size;
    Element element;
    uint32_t shape[MOST_DIMENSIONS]; // in elements, width first; zeros where none is known
} Array;

Element element_of(Layouts *layouts, const DataType *type, LayoutRule rule);
Element packed_element(Arena *arena, Scalar scalar, uint32_t count);
bool is_homogeneous(const Element *element);

size_t element_count(const Array *array);
size_t scalar_count(const Array *array);
uint32_t array_rank(const Array *array);

// The scalars of all elements are numbered in one run.
Scalar scalar_type_at(const Array *array, size_t index);
char *scalar_at(const Array *array, size_t index);

// Zeroed. Returns false if that many would be more than MOST_DATA_BYTES.
bool allocate_elements(Arena *arena, Array *array, uint64_t count);

// `array`'s values, in elements that have the same scalars at other offsets.
Array with_layout(Arena *arena, const Array *array, const Element *element);
