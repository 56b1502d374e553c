#include "targets/spirv/rules.h"

#include <stdlib.h>

enum { ROW_BYTES = 16 };

typedef struct Placed {
    const DataMember *member;
    uint32_t offset;
} Placed;

static int compare_offsets(const void *a, const void *b) {
    const Placed *left = a, *right = b;
    return left->offset != right->offset ? (left->offset > right->offset) - (left->offset < right->offset)
                                         : (left->member > right->member) - (left->member < right->member);
}

static bool is_tight(LayoutRule rule) {
    return rule == LAYOUT_SCALAR || rule == LAYOUT_D3D_CONSTANT || rule == LAYOUT_D3D_STRUCTURED ||
           rule == LAYOUT_OPENCL;
}

static bool is_aligned(const DataType *type, const Layout *layout, LayoutRule rule, uint32_t offset) {
    if (type->kind == DATA_SCALAR || type->kind == DATA_VECTOR) {
        bool straddles = layout->size <= ROW_BYTES
                             ? offset / ROW_BYTES != (offset + layout->size - 1) / ROW_BYTES
                             : offset % ROW_BYTES;
        return offset % scalar_size(type->scalar) == 0 && (is_tight(rule) || !straddles);
    }
    return is_tight(rule) || offset % layout->alignment == 0;
}

// Only offsets from packoffset, register(c#) or vk::offset can be wrong.
static void check_offsets(Module *module, const Resource *resource, const DataType *type, Map *seen) {
    while (type->kind == DATA_ARRAY)
        type = type->element;
    if (!type->members.count || map_get(seen, type))
        return;
    map_put(module->arena, seen, type, type);
    Placed *members = arena_array(module->arena, Placed, type->members.count);
    bool is_explicit = false;
    for (uint32_t i = 0; i < type->members.count; i++) {
        members[i] = (Placed){&type->members.items[i],
                              layout_of(&module->layouts, type, resource->layout)->offsets[i]};
        is_explicit |= members[i].member->offset != UNSET || members[i].member->vulkan_offset != UNSET;
        check_offsets(module, resource, members[i].member->type, seen);
    }
    qsort(members, type->members.count, sizeof *members, compare_offsets);
    for (uint32_t i = 0; is_explicit && i < type->members.count; i++) {
        const DataMember *member = members[i].member;
        const Layout *layout = layout_of(&module->layouts, member->type, resource->layout);
        if (!is_aligned(member->type, layout, resource->layout, members[i].offset))
            report_error(module->diagnostics, resource->location,
                         "in '%s', Vulkan does not allow '%s' at offset %u", resource->name, member->name,
                         members[i].offset);
        else if (i + 1 < type->members.count && members[i].offset + layout->size > members[i + 1].offset)
            report_error(module->diagnostics, resource->location,
                         "in '%s', '%s' overlaps '%s' in Vulkan's layout", resource->name,
                         members[i + 1].member->name, member->name);
    }
}

static void check_vulkan_rules(Module *module) {
    if (module->options->pack_optimized)
        report_warning(
            module->diagnostics, (Location){0}, "vk-ignored-features",
            "-pack-optimized applies only to DXIL: on Vulkan, each value has a location of its own");
    const Resource *pushed = NULL;
    Map seen[LAYOUT_RULE_COUNT] = {0};
    vec_each(resource, &module->interface.resources) {
        if (!resource->is_used)
            continue;
        if (resource->kind <= RESOURCE_STRUCTURED_BUFFER && !resource->has_fixed_layout)
            check_offsets(module, resource, resource->type, &seen[resource->layout]);
        if (resource->is_push_constant && pushed && module->interface.entries.count == 1)
            report_error(module->diagnostics, resource->location,
                         "an entry point has one block of push constants, and '%s' is that", pushed->name);
        pushed = resource->is_push_constant ? resource : pushed;
    }
}

const Pass check_vulkan_rules_pass = {"check_vulkan_rules", check_vulkan_rules};
