// Where the parts of a data type lie in a buffer, under each API's packing rules.
#pragma once

#include "ir/data_type.h"
#include "support/map.h"

// DX_CONSTANT is what dxc's -fvk-use-dx-layout makes of a constant buffer: nearly D3D_CONSTANT.
// clang-format off
#define EACH_LAYOUT_RULE(X) \
    X(D3D_STRUCTURED, "d3d_structured") \
    X(D3D_CONSTANT, "d3d_constant") \
    X(OPENCL, "opencl") \
    X(STD140_RELAXED, "std140_relaxed") \
    X(STD430_RELAXED, "std430_relaxed") \
    X(STD140, "std140") \
    X(STD430, "std430") \
    X(SCALAR, "scalar") \
    X(DX_CONSTANT, "dx_constant")
// clang-format on

#define X(name, text) LAYOUT_##name,
typedef enum LayoutRule { EACH_LAYOUT_RULE(X) LAYOUT_RULE_COUNT } LayoutRule;
#undef X

typedef struct Layout {
    uint32_t size, alignment;
    uint32_t stride;         // between an array's elements, or a matrix's stored rows or columns
    const uint32_t *offsets; // of a struct's members
} Layout;

// Remembers results, so that asking again is cheap. Zero-initialize all but the arena.
typedef struct Layouts {
    Arena *arena;
    bool use_vulkan_offsets; // honour [[vk::offset]]
    Map known[LAYOUT_RULE_COUNT];
} Layouts;

const Layout *layout_of(Layouts *layouts, const DataType *type, LayoutRule rule);

// The distance between the elements of a buffer of `type`.
uint32_t layout_element_stride(Layouts *layouts, const DataType *type, LayoutRule rule);

// Whether Vulkan allows the rule only with scalarBlockLayout.
bool needs_scalar_blocks(LayoutRule rule);

// Whether the components lie side by side: a scalar, a vector, or a matrix that the rule treats as one.
bool is_laid_out_as_vector(const DataType *type, LayoutRule rule);
bool is_long_vector_data(const DataType *type, LayoutRule rule); // a path ends at one of its components

// Component [r][c] of a scalar, vector or matrix lies at r * row + c * column.
typedef struct MatrixStrides {
    uint32_t row, column;
} MatrixStrides;

MatrixStrides layout_matrix_strides(Layouts *layouts, const DataType *type, LayoutRule rule);
