#include "ir/layout.h"

enum { ROW = 16 }; // bytes in a constant register, and std140's least alignment for aggregates

// Sizes saturate here, so that an absurd array is refused by a limit and never wraps around.
static uint32_t bounded(uint64_t size) {
    return size < INT32_MAX ? (uint32_t)size : INT32_MAX;
}

static bool is_tight(LayoutRule rule) {
    return rule == LAYOUT_D3D_STRUCTURED || rule == LAYOUT_SCALAR;
}

static bool aligns_to_rows(LayoutRule rule) {
    return rule == LAYOUT_STD140 || rule == LAYOUT_STD140_RELAXED || rule == LAYOUT_D3D_CONSTANT;
}

static Layout vector_layout(Scalar scalar, uint32_t count, LayoutRule rule) {
    uint32_t size =
        scalar == SCALAR_VOID || (scalar == SCALAR_BOOL && rule == LAYOUT_OPENCL) ? 1 : scalar_size(scalar);
    uint32_t padded = size * (count == 3 ? 4 : count);
    if (is_tight(rule) || rule == LAYOUT_D3D_CONSTANT)
        return (Layout){size * count, size, size};
    return (Layout){rule == LAYOUT_OPENCL ? padded : size * count, padded, size};
}

static Layout array_layout(Layout element, uint32_t length, LayoutRule rule) {
    uint32_t alignment =
        aligns_to_rows(rule) ? (uint32_t)align_up(element.alignment, ROW) : element.alignment;
    uint32_t stride = bounded(align_up(element.size, alignment));
    uint64_t size = (uint64_t)stride * length;
    if (rule == LAYOUT_D3D_CONSTANT && length) // the last element is not padded
        size -= stride - element.size;
    return (Layout){bounded(size), alignment, stride};
}

bool is_laid_out_as_vector(const DataType *type, LayoutRule rule) {
    if (type->kind != DATA_MATRIX)
        return type->kind == DATA_VECTOR || type->kind == DATA_SCALAR;
    if (rule == LAYOUT_D3D_CONSTANT)
        return (type->row_major ? type->rows : type->columns) == 1;
    return type->rows == 1 || type->columns == 1;
}

static Layout matrix_layout(const DataType *type, LayoutRule rule) {
    if (is_laid_out_as_vector(type, rule))
        return vector_layout(type->scalar, type->rows * type->columns, rule);
    uint32_t stored = type->row_major ? type->rows : type->columns;
    return array_layout(vector_layout(type->scalar, type->rows * type->columns / stored, rule), stored, rule);
}

static uint32_t place_member(uint32_t end, const DataType *type, const Layout *member, LayoutRule rule) {
    bool is_relaxed = rule == LAYOUT_STD140_RELAXED || rule == LAYOUT_STD430_RELAXED;
    if (!is_laid_out_as_vector(type, rule) || !(is_relaxed || rule == LAYOUT_D3D_CONSTANT))
        return bounded(align_up(end, member->alignment));
    // A vector aligns like its component, but does not straddle a row.
    uint32_t component = scalar_size(type->scalar);
    uint32_t offset = bounded(align_up(end, is_relaxed && component > 4 ? member->alignment : component));
    return offset % ROW + member->size > ROW ? bounded(align_up(offset, ROW)) : offset;
}

static uint32_t explicit_offset(const Layouts *layouts, const DataMember *member, LayoutRule rule) {
    if (layouts->use_vulkan_offsets && member->vulkan_offset != UNSET)
        return member->vulkan_offset;
    return rule == LAYOUT_D3D_STRUCTURED ? UNSET : member->offset;
}

static bool ends_in_minimum_precision(const DataType *type) {
    if (type->kind == DATA_STRUCT)
        return type->members.count && ends_in_minimum_precision(vec_last(&type->members).type);
    return type->kind == DATA_ARRAY ? ends_in_minimum_precision(type->element)
                                    : type->scalar >= SCALAR_MIN16_INT;
}

static Layout struct_layout(Layouts *layouts, const DataType *type, LayoutRule rule) {
    uint32_t *offsets = arena_array(layouts->arena, uint32_t, type->members.count);
    Layout result = {.alignment = aligns_to_rows(rule) ? ROW : 1, .offsets = offsets};
    // Direct3D puts the members without a packoffset after all that have one.
    uint32_t end = 0;
    for (uint32_t i = 0; rule == LAYOUT_D3D_CONSTANT && i < type->members.count; i++) {
        const DataMember *member = &type->members.items[i];
        uint32_t member_end = member->offset + layout_of(layouts, member->type, rule)->size;
        if (member->offset != UNSET && member_end > end)
            end = member_end;
    }
    bool row_is_minimal = false;
    for (uint32_t i = 0; i < type->members.count; i++) {
        const DataMember *member = &type->members.items[i];
        const Layout *layout = layout_of(layouts, member->type, rule);
        uint32_t given = explicit_offset(layouts, member, rule);
        if (type->is_block && rule == LAYOUT_D3D_CONSTANT && given == UNSET && layout->size &&
            member->type->kind != DATA_ARRAY) {
            if (ends_in_minimum_precision(member->type) != row_is_minimal)
                end = bounded(align_up(end, ROW));
            row_is_minimal = ends_in_minimum_precision(member->type);
        }
        offsets[i] = given != UNSET                         ? given
                     : layout->size || rule > LAYOUT_OPENCL ? place_member(end, member->type, layout, rule)
                                                            : end;
        uint32_t member_end = bounded((uint64_t)offsets[i] + layout->size);
        if (member_end > end)
            end = member_end;
        if (layout->alignment > result.alignment)
            result.alignment = layout->alignment;
    }
    result.size = rule == LAYOUT_D3D_CONSTANT ? end : bounded(align_up(end, result.alignment));
    if (type->size)
        result.size = type->size;
    return result;
}

const Layout *layout_of(Layouts *layouts, const DataType *type, LayoutRule rule) {
    const Layout *known = map_get(&layouts->known[rule], type);
    if (known)
        return known;
    Layout layout;
    switch (type->kind) {
    case DATA_STRUCT: layout = struct_layout(layouts, type, rule); break;
    case DATA_ARRAY:
        layout = array_layout(*layout_of(layouts, type->element, rule), type->length, rule);
        break;
    case DATA_MATRIX: layout = matrix_layout(type, rule); break;
    default: layout = vector_layout(type->scalar, type->columns, rule);
    }
    known = arena_copy(layouts->arena, &layout, sizeof layout);
    map_put(layouts->arena, &layouts->known[rule], type, known);
    return known;
}

uint32_t layout_element_stride(Layouts *layouts, const DataType *type, LayoutRule rule) {
    return array_layout(*layout_of(layouts, type, rule), 1, rule).stride;
}

MatrixStrides layout_matrix_strides(Layouts *layouts, const DataType *type, LayoutRule rule) {
    uint32_t component = scalar_size(type->scalar);
    if (is_laid_out_as_vector(type, rule))
        return (MatrixStrides){component, component};
    uint32_t stored = layout_of(layouts, type, rule)->stride;
    return type->row_major ? (MatrixStrides){stored, component} : (MatrixStrides){component, stored};
}
