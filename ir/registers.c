#include "ir/registers.h"

#include <stdlib.h>
#include <string.h>

// The free registers from `first` up to `end`, in a list for each space. The last reaches past all.
typedef struct Gap {
    uint64_t first, end;
    struct Gap *next;
} Gap;

uint32_t register_count(const Resource *resource) {
    return resource->array_length ? resource->array_length : 1;
}

uint32_t last_register(const Resource *resource) {
    uint32_t count = register_count(resource);
    return count == UNBOUNDED ? UINT32_MAX : resource->register_number + count - 1;
}

static bool is_globals(const Resource *resource) {
    return strcmp(resource->name, "$Globals") == 0;
}

static int turn_of(const Resource *resource) {
    return is_globals(resource) ? 0 : resource->kind == RESOURCE_TEXTURE_BUFFER ? 2 : 1;
}

ResourceVec resources_with_registers(Module *module) {
    ResourceVec resources = {0};
    for (int turn = 0; turn < 3; turn++)
        vec_each(resource, &module->interface.resources)
            if (turn_of(resource) == turn && resource_is_bound(resource) && !resource->is_from_heap &&
                (resource->is_used || resource->is_kept || module->options->keep_unused))
                vec_push(module->arena, &resources, resource);
    return resources;
}

static int compare_places(const void *left, const void *right) {
    const Resource *a = *(Resource *const *)left, *b = *(Resource *const *)right;
    if (a->register_space != b->register_space)
        return a->register_space < b->register_space ? -1 : 1;
    if (a->register_number != b->register_number)
        return a->register_number < b->register_number ? -1 : 1;
    return a < b ? -1 : 1;
}

// The resources of one class that name their registers, by space and register.
static ResourceVec explicit_resources(Module *module, const ResourceVec *all, RegisterClass class) {
    ResourceVec taken = {0};
    vec_each(resource, all) {
        if (resource_register_class(*resource) != class || (*resource)->register_number == UNSET)
            continue;
        if ((*resource)->register_space == UNSET)
            (*resource)->register_space = 0;
        vec_push(module->arena, &taken, *resource);
    }
    if (taken.count)
        qsort(taken.items, taken.count, sizeof *taken.items, compare_places);
    for (uint32_t i = 1; i < taken.count; i++) {
        const Resource *earlier = taken.items[i - 1], *later = taken.items[i];
        if (earlier->register_space == later->register_space &&
            last_register(earlier) >= later->register_number)
            report_error(module->diagnostics, later->location,
                         "'%s' at register %c%u of space %u overlaps '%s'", later->name, "tubs"[class],
                         later->register_number, later->register_space, earlier->name);
    }
    return taken;
}

static void reserve_unused(Module *module, ResourceVec *taken, RegisterClass class) {
    vec_each(resource, &module->interface.resources) {
        if (resource->is_used || resource->register_number == UNSET || !resource_is_bound(resource) ||
            resource_register_class(resource) != class)
            continue;
        if (resource->register_space == UNSET)
            resource->register_space = 0;
        vec_push(module->arena, taken, resource);
    }
    if (taken->count)
        qsort(taken->items, taken->count, sizeof *taken->items, compare_places);
}

static Gap *gaps_of_space(Arena *arena, const ResourceVec *taken, uint32_t space) {
    Gap *gaps = arena_new(arena, Gap), *last = gaps;
    vec_each(resource, taken) {
        if ((*resource)->register_space != space || last_register(*resource) < last->first)
            continue;
        last->end = (*resource)->register_number;
        if (last->end > last->first)
            last = last->next = arena_new(arena, Gap);
        last->first = (uint64_t)last_register(*resource) + 1;
    }
    last->end = (uint64_t)UINT32_MAX + 1;
    return gaps;
}

static void take_registers(Module *module, Gap *gap, Resource *resource) {
    uint32_t count = register_count(resource);
    while (gap->first == gap->end && gap->next) // so that no later search passes it again
        *gap = *gap->next;
    while (gap && (count == UNBOUNDED ? gap->next || gap->first == gap->end : gap->first + count > gap->end))
        gap = gap->next;
    if (!gap) {
        report_error(module->diagnostics, resource->location, "no registers are left for '%s' in space %u",
                     resource->name, resource->register_space);
        return;
    }
    resource->register_number = (uint32_t)gap->first;
    gap->first = (uint64_t)last_register(resource) + 1;
}

static void assign_class(Module *module, const ResourceVec *all, RegisterClass class) {
    ResourceVec taken = explicit_resources(module, all, class);
    if (module->options->reserves_unused_registers)
        reserve_unused(module, &taken, class);
    uint32_t default_space = module->options->auto_binding_space;
    if (default_space == UNSET && module->interface.is_library)
        return; // left to the linker
    KeyMap gaps_by_space = {0};
    vec_each(resource, all) {
        uint32_t *space = &(*resource)->register_space;
        if (resource_register_class(*resource) != class || (*resource)->register_number != UNSET)
            continue;
        if (*space == UNSET)
            *space = default_space == UNSET ? 0 : default_space;
        Gap *gaps = keymap_get(&gaps_by_space, space, sizeof *space);
        if (!gaps) {
            gaps = gaps_of_space(module->arena, &taken, *space);
            keymap_put(module->arena, &gaps_by_space, space, sizeof *space, gaps);
        }
        take_registers(module, gaps, *resource);
    }
}

void assign_registers(Module *module) {
    ResourceVec all = resources_with_registers(module);
    if (all.count && is_globals(all.items[0]) && all.items[0]->register_space == UNSET)
        all.items[0]->register_space = 0;
    for (RegisterClass class = REGISTER_T; class < REGISTER_CLASS_COUNT; class++)
        assign_class(module, &all, class);
}
