// Reports what a source can ask for but Vulkan does not allow.
//
//     before:  two blocks with [[vk::push_constant]], both used
//     after:   an error at the second
#include "targets/spirv/rules.h"

#include "targets/spirv/interface/bindings.h"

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

static bool is_aligned(const DataType *type, const Layout *layout, LayoutRule rule, uint32_t offset) {
    if (type->kind == DATA_SCALAR || type->kind == DATA_VECTOR) {
        bool straddles = layout->size <= ROW_BYTES
                             ? offset / ROW_BYTES != (offset + layout->size - 1) / ROW_BYTES
                             : offset % ROW_BYTES;
        return offset % scalar_size(type->scalar) == 0 && (needs_scalar_blocks(rule) || !straddles);
    }
    return needs_scalar_blocks(rule) || offset % layout->alignment == 0;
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

static bool is_storage_buffer(const Resource *resource) {
    return resource_is_buffer(resource) && resource->kind != RESOURCE_CONSTANT_BUFFER;
}

// Resources of one descriptor type may be views of one descriptor. Registers of two classes never mean that.
static bool can_share_binding(const Resource *a, const Resource *b) {
    if (a->kind == RESOURCE_SPIRV_DESCRIPTOR || b->kind == RESOURCE_SPIRV_DESCRIPTOR) // it may be of any type
        return true;
    if (a->kind == RESOURCE_SAMPLER || b->kind == RESOURCE_SAMPLER) { // as a combined image sampler
        const Resource *other = a->kind == RESOURCE_SAMPLER ? b : a;
        return other->kind == RESOURCE_SAMPLER ||
               (other->kind == RESOURCE_TEXTURE && !other->is_writable && other->shape != SHAPE_BUFFER);
    }
    if (resource_register_class(a) != resource_register_class(b) && a->register_number != UNSET &&
        b->register_number != UNSET)
        return false;
    if (a->kind == RESOURCE_TEXTURE && b->kind == RESOURCE_TEXTURE)
        return a->is_writable == b->is_writable && (a->shape == SHAPE_BUFFER) == (b->shape == SHAPE_BUFFER);
    return a->kind == b->kind || (is_storage_buffer(a) && is_storage_buffer(b));
}

// dxc accepts this, and a host may rebind the module before it loads it, so -WX alone does not fail the
// build.
static void warn_of_shared_bindings(Module *module) {
    KeyMap holders = {0}; // by set, binding, and whether it is a sampler
    vec_each(resource, &module->interface.resources) {
        if (!resource->is_used || !takes_descriptor(resource) || resource->is_from_heap ||
            resource->kernel != UNSET)
            continue;
        uint32_t key[] = {resource->vulkan_set, resource->vulkan_binding, 0};
        const Resource *rival = NULL;
        for (; key[2] < 2 && !rival; key[2]++) {
            const Resource *holder = keymap_get(&holders, key, sizeof key);
            rival = holder && !can_share_binding(holder, resource) ? holder : NULL;
        }
        if (rival)
            report_lenient_warning(
                module->diagnostics, resource->location, "vk-shared-binding",
                "'%s' and '%s' both have binding %u of set %u, which holds one descriptor; "
                "-fvk-t-shift and its kin, or vk::binding, keep them apart",
                rival->name, resource->name, key[1], key[0]);
        key[2] = resource->kind == RESOURCE_SAMPLER;
        keymap_put(module->arena, &holders, key, sizeof key, resource);
    }
}

static void check_vulkan_rules(Module *module) {
    if (module->options->pack_optimized)
        report_lenient_warning(
            module->diagnostics, (Location){0}, "vk-ignored-features",
            "-pack-optimized applies only to DXIL: on Vulkan, each value has a location of its own");
    warn_of_shared_bindings(module);
    const Resource *pushed = NULL;
    Map seen[LAYOUT_RULE_COUNT] = {0};
    vec_each(resource, &module->interface.resources) {
        if (!resource->is_used)
            continue;
        if ((resource_is_buffer_of_members(resource) || resource->kind == RESOURCE_POINTEE) &&
            !resource->has_fixed_layout)
            check_offsets(module, resource, resource->type, &seen[resource->layout]);
        if (resource->is_push_constant && pushed && module->interface.entries.count == 1)
            report_error(module->diagnostics, resource->location,
                         "an entry point has one block of push constants, and '%s' is that", pushed->name);
        pushed = resource->is_push_constant ? resource : pushed;
    }
}

const Pass check_vulkan_rules_pass = {"check_vulkan_rules", check_vulkan_rules};
