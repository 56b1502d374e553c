// Two things are not allowed, and the same bytes as arrays are:
//
//   struct { float2 a; struct { float b; float2 c; } d; }    relaxed std430: c lies across byte 16
//   cbuffer { row_major float3x3 m; float after; }           -fvk-use-dx-layout: `after` is in m's last row
#include "targets/spirv/interface/loose_members.h"

enum { ROW_BYTES = 16 };

// What the validator makes of a type.
typedef struct Fit {
    uint32_t bad_starts; // a bit for each offset in a row at which a vector inside would straddle
    uint32_t size;       // which includes the padding of a row-major matrix's last row
    bool overlaps;       // a member lies in such padding
} Fit;

typedef struct Survey {
    Module *module;
    LayoutRule rule;
    Map fits; // by type
} Survey;

static uint32_t moved_by(uint32_t bad_starts, uint32_t offset) {
    return (bad_starts | bad_starts << ROW_BYTES) >> offset % ROW_BYTES & ((1U << ROW_BYTES) - 1);
}

static Fit fit_of(Survey *survey, const DataType *type);

static Fit fit_of_struct(Survey *survey, const DataType *type, const Layout *layout) {
    Fit fit = {0};
    uint32_t padding_start = 0, padding_end = 0;
    for (uint32_t i = 0; i < type->members.count; i++) {
        const DataType *member = type->members.items[i].type;
        Fit inner = fit_of(survey, member);
        uint32_t offset = layout->offsets[i];
        fit.bad_starts |= moved_by(inner.bad_starts, offset);
        fit.overlaps |= inner.overlaps || (offset >= padding_start && offset < padding_end);
        padding_start = offset + layout_of(&survey->module->layouts, member, survey->rule)->size;
        padding_end = offset + inner.size;
        // A packoffset can put any member there.
        fit.overlaps |= padding_start < padding_end && type->members.items[i].offset != UNSET;
        fit.size = padding_end > fit.size ? padding_end : fit.size;
    }
    return fit;
}

static Fit fit_of(Survey *survey, const DataType *type) {
    const Fit *known = map_get(&survey->fits, type);
    if (known)
        return *known;
    const Layout *layout = layout_of(&survey->module->layouts, type, survey->rule);
    Fit fit = {.size = layout->size};
    if (type->kind == DATA_STRUCT) {
        fit = fit_of_struct(survey, type, layout);
    } else if (type->kind == DATA_ARRAY) {
        Fit element = fit = fit_of(survey, type->element);
        for (uint32_t i = 1; i < type->length && i < ROW_BYTES; i++)
            fit.bad_starts |= moved_by(element.bad_starts, i * layout->stride);
        fit.size += (type->length - 1) * layout->stride;
    } else if (has_matrix_type(type) && type->row_major) {
        fit.size = type->rows * layout->stride;
    } else if (is_laid_out_as_vector(type, survey->rule) && !is_long_vector_data(type, survey->rule)) {
        for (uint32_t start = 1; start < ROW_BYTES; start++)
            fit.bad_starts |= (uint32_t)(start + layout->size > ROW_BYTES) << start;
    }
    map_put(survey->module->arena, &survey->fits, type, arena_copy(survey->module->arena, &fit, sizeof fit));
    return fit;
}

bool has_loose_members(Writer *writer, const Resource *resource) {
    enum { UNKNOWN, TIGHT, LOOSE };
    bool is_relaxed = resource->layout == LAYOUT_STD430_RELAXED;
    if (!has_layout(resource) ||
        !(is_relaxed || resource->layout == LAYOUT_DX_CONSTANT || resource->layout == LAYOUT_D3D_CONSTANT))
        return false;
    uintptr_t verdict = keymap_get_number(&writer->laid_out, &resource, sizeof(uintptr_t));
    if (verdict == UNKNOWN) {
        Fit fit = fit_of(&(Survey){writer->module, resource->layout}, resource->type);
        verdict = (is_relaxed ? fit.bad_starts & 1 : fit.overlaps) ? LOOSE : TIGHT;
        keymap_put_number(writer->module->arena, &writer->laid_out, &resource, sizeof(uintptr_t), verdict);
    }
    return verdict == LOOSE;
}

bool is_declared_as_array(Writer *writer, const Resource *resource, const DataType *type) {
    bool is_concerned = resource->layout == LAYOUT_STD430_RELAXED
                            ? is_laid_out_as_vector(type, resource->layout) && type->rows * type->columns > 1
                            : has_matrix_type(type) && type->row_major;
    return is_long_vector_data(type, resource->layout) ||
           (is_concerned && has_loose_members(writer, resource));
}
