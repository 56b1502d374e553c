#include "ir/layout.h"

#include <string.h>

enum { WORD = 4 };
enum { ROW = 16 }; // bytes in a constant register, and std140's least alignment for aggregates

// Sizes saturate here, so that an absurd array is refused by a limit and never wraps around.
static uint32_t bounded(uint64_t size) {
    return size < INT32_MAX ? (uint32_t)size : INT32_MAX;
}

static bool is_tight(LayoutRule rule) {
    return rule == LAYOUT_D3D_STRUCTURED || rule == LAYOUT_SCALAR;
}

// The members that follow an aggregate may lie in the rest of its last row.
static bool packs_rows(LayoutRule rule) {
    return rule == LAYOUT_D3D_CONSTANT || rule == LAYOUT_DX_CONSTANT;
}

static bool aligns_to_rows(LayoutRule rule) {
    return rule == LAYOUT_STD140 || rule == LAYOUT_STD140_RELAXED || packs_rows(rule);
}

bool needs_scalar_blocks(LayoutRule rule) {
    return is_tight(rule) || packs_rows(rule) || rule == LAYOUT_OPENCL;
}

// HLSL's long vectors lie as arrays of their components do in a structured buffer.
static bool is_long(uint32_t components, LayoutRule rule) {
    return components > ROW / WORD && rule != LAYOUT_OPENCL;
}

bool is_long_vector_data(const DataType *type, LayoutRule rule) {
    return type->kind == DATA_VECTOR && is_long(type->columns, rule);
}

static Layout vector_layout(Scalar scalar, uint32_t count, LayoutRule rule) {
    uint32_t size =
        scalar == SCALAR_VOID || (scalar == SCALAR_BOOL && rule == LAYOUT_OPENCL) ? 1 : scalar_size(scalar);
    uint32_t padded = size * (count == 3 ? 4 : count);
    if (is_tight(rule) || packs_rows(rule) || is_long(count, rule))
        return (Layout){size * count, size, size};
    return (Layout){rule == LAYOUT_OPENCL ? padded : size * count, padded, size};
}

static Layout array_layout(Layout element, uint32_t length, LayoutRule rule) {
    uint32_t alignment =
        aligns_to_rows(rule) ? (uint32_t)align_up(element.alignment, ROW) : element.alignment;
    if (!element.size && aligns_to_rows(rule) && rule != LAYOUT_D3D_CONSTANT) // Vulkan has no stride of 0
        element.size = alignment;
    uint32_t stride = bounded(align_up(element.size, alignment));
    uint64_t size = (uint64_t)stride * length;
    if (packs_rows(rule) && length) // the last element is not padded
        size -= stride - element.size;
    return (Layout){bounded(size), alignment, stride};
}

bool is_laid_out_as_vector(const DataType *type, LayoutRule rule) {
    if (type->kind != DATA_MATRIX)
        return type->kind == DATA_VECTOR || type->kind == DATA_SCALAR;
    if (packs_rows(rule))
        return (type->row_major ? type->rows : type->columns) == 1;
    return type->rows == 1 || type->columns == 1;
}

static Layout matrix_layout(const DataType *type, LayoutRule rule) {
    uint32_t stored = is_laid_out_as_vector(type, rule) ? 1 : type->row_major ? type->rows : type->columns;
    uint32_t length = type->rows * type->columns / stored;
    Layout line = vector_layout(type->scalar, length, rule);
    if (rule == LAYOUT_D3D_CONSTANT && scalar_size(type->scalar) < WORD) // dxc counts them as 32 bits each
        line.size = length * WORD;
    if (rule == LAYOUT_DX_CONSTANT && stored > 1 && line.size > ROW)
        line.alignment = 2 * ROW;
    return stored == 1 ? line : array_layout(line, stored, rule);
}

// Where a member goes that has no offset of its own, if `end` is the first free byte.
static uint32_t place_member(uint32_t end, const DataType *parent, const DataMember *declared,
                             const Layout *member, LayoutRule rule) {
    const DataType *type = declared->type;
    bool is_relaxed = rule == LAYOUT_STD140_RELAXED || rule == LAYOUT_STD430_RELAXED;
    bool is_in_block = parent->is_block && rule == LAYOUT_D3D_CONSTANT;
    if (!member->size && (is_in_block || rule == LAYOUT_D3D_STRUCTURED || rule == LAYOUT_OPENCL))
        return end;
    bool is_one_line =
        is_laid_out_as_vector(type, rule) || (declared->stays_in_row && rule == LAYOUT_D3D_CONSTANT);
    if (!is_one_line || is_long_vector_data(type, rule) || !(is_relaxed || packs_rows(rule)))
        return bounded(align_up(end, member->alignment));
    // A vector aligns like its component, but does not straddle a row. Only a block counts a matrix's
    // padding.
    uint32_t component = scalar_size(type->scalar);
    uint32_t size = is_in_block ? member->size : component * type->rows * type->columns;
    uint32_t offset = bounded(align_up(end, is_relaxed && component > WORD ? member->alignment : component));
    return offset % ROW + size > ROW ? bounded(align_up(offset, ROW)) : offset;
}

static bool has_vulkan_offset(const Layouts *layouts, const DataMember *member) {
    return layouts->use_vulkan_offsets && member->vulkan_offset != UNSET;
}

static uint32_t explicit_offset(const Layouts *layouts, const DataMember *member, LayoutRule rule) {
    if (has_vulkan_offset(layouts, member))
        return member->vulkan_offset;
    return rule == LAYOUT_D3D_STRUCTURED ? UNSET : member->offset;
}

// The members without a packoffset follow all that have one. On Vulkan that holds only for register(c#).
static uint32_t first_free_byte(Layouts *layouts, const DataType *type, LayoutRule rule) {
    uint32_t end = 0;
    if (rule != LAYOUT_D3D_CONSTANT && !(type->is_block && type->name && strcmp(type->name, "$Globals") == 0))
        return 0;
    vec_each(member, &type->members) {
        uint32_t member_end =
            bounded((uint64_t)member->offset + layout_of(layouts, member->type, rule)->size);
        if (member->offset != UNSET && member_end > end)
            end = member_end;
    }
    return end;
}

// A row of a block holds either minimum precision or full. For dxc a struct is full, and an array neither.
static bool changes_precision(const DataType *type, bool *row_is_minimal) {
    bool is_minimal = scalar_is_minimal(type->scalar);
    if (type->kind == DATA_ARRAY || is_minimal == *row_is_minimal)
        return false;
    *row_is_minimal = is_minimal;
    return true;
}

static Layout struct_layout(Layouts *layouts, const DataType *type, LayoutRule rule) {
    uint32_t *offsets = arena_array(layouts->arena, uint32_t, type->members.count);
    Layout result = {.alignment = aligns_to_rows(rule) ? ROW : 1, .offsets = offsets};
    uint32_t next = first_free_byte(layouts, type, rule), end = next;
    bool row_is_minimal = false;
    for (uint32_t i = 0; i < type->members.count; i++) {
        const DataMember *member = &type->members.items[i];
        const Layout *layout = layout_of(layouts, member->type, rule);
        uint32_t given = explicit_offset(layouts, member, rule);
        if (rule == LAYOUT_D3D_CONSTANT && given == UNSET &&
            (member->starts_row ||
             (type->is_block && layout->size && changes_precision(member->type, &row_is_minimal))))
            next = bounded(align_up(next, ROW));
        if (rule == LAYOUT_D3D_CONSTANT && member->starts_word)
            next = bounded(align_up(next, WORD));
        offsets[i] = given != UNSET ? given : place_member(next, type, member, layout, rule);
        uint32_t member_end = bounded((uint64_t)offsets[i] + layout->size);
        if (member_end > next || has_vulkan_offset(layouts, member))
            next = member_end;
        if (member_end > end)
            end = member_end;
        if (layout->alignment > result.alignment)
            result.alignment = layout->alignment;
    }
    bool is_padded = !packs_rows(rule) || (type->fills_last_row && rule == LAYOUT_D3D_CONSTANT);
    result.size = type->size ? type->size : is_padded ? bounded(align_up(end, result.alignment)) : end;
    return result;
}

const Layout *layout_of(Layouts *layouts, const DataType *type, LayoutRule rule) {
    const Layout *known = map_get(&layouts->known[rule], type);
    if (known)
        return known;
    Layout layout;
    switch (type->kind) {
    case DATA_STRUCT:
        layout = type->spirv_opcode ? (Layout){type->size, type->alignment ? type->alignment : 1}
                                    : struct_layout(layouts, type, rule);
        break;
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
