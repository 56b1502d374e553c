#include "tools/run/rebinding.h"

#include <string.h>

static void place_value(Launch *launch, const KernelArgument *argument, const void *value, size_t size) {
    Module *module = launch->module;
    Binding *binding = &launch->resources[argument->resource];
    if (!binding->count) {
        Datum *block = arena_new(module->arena, Datum);
        block->size = module->interface.resources.items[argument->resource].type->size;
        block->bytes = arena_alloc(module->arena, block->size);
        vec_push(module->arena, binding, block);
    }
    size_t room = layout_of(&module->layouts, argument->type, LAYOUT_OPENCL)->size;
    memcpy(binding->items[0]->bytes + argument->offset, value, size < room ? size : room);
}

static void place_address(Launch *launch, const KernelArgument *argument, const Datum *target) {
    place_value(launch, argument, "", 0);
    if (!target->is_null)
        vec_push(
            launch->module->arena, &launch->relocations,
            {launch->resources[argument->resource].items[0], argument->offset, target->bytes, target->size});
}

// They filter linearly, and take the addressing from the bits of a constant or an argument.
static void bind_hardware_samplers(Launch *launch) {
    static const AddressMode MODES[SAMPLER_ADDRESS_MASK + 1] = {[SAMPLER_CLAMP_TO_BORDER] = ADDRESS_BORDER,
                                                                [SAMPLER_REPEAT] = ADDRESS_REPEAT,
                                                                [SAMPLER_MIRROR] = ADDRESS_MIRROR};
    Module *module = launch->module;
    for (uint32_t i = 0; i < module->interface.resources.count; i++) {
        const Resource *resource = &module->interface.resources.items[i];
        if (resource->kind != RESOURCE_SAMPLER)
            continue;
        uint32_t bits = resource->sampler_state;
        const Datum *given =
            resource->argument == UNSET ? NULL : launch->arguments[resource->argument].items[0];
        if (given && given->size >= sizeof bits)
            memcpy(&bits, given->bytes, sizeof bits);
        Datum *sampler = arena_new(module->arena, Datum);
        sampler->sampler = (SamplerState){true, true, .address = MODES[bits & SAMPLER_ADDRESS_MASK]};
        vec_push(module->arena, &launch->resources[i], sampler);
    }
}

void bind_kernel_as_shader(Launch *launch) {
    const EntryPoint *entry = launch->entry;
    launch->resources =
        arena_array(launch->module->arena, Binding, launch->module->interface.resources.count);
    for (uint32_t i = 0; i < entry->arguments.count; i++) {
        const KernelArgument *argument = &entry->arguments.items[i];
        const Datum *datum = launch->arguments[i].count ? launch->arguments[i].items[0] : NULL;
        if (argument->launch_value == LAUNCH_GROUP_COUNT)
            place_value(launch, argument, launch->group_count, sizeof launch->group_count);
        else if (argument->launch_value == LAUNCH_WORK_DIM)
            place_value(launch, argument, &launch->work_dim, sizeof launch->work_dim);
        else if (argument->launch_value == LAUNCH_GLOBAL_OFFSET)
            place_value(launch, argument, launch->global_offset, sizeof launch->global_offset);
        else if (datum && argument->kind == ARGUMENT_GLOBAL && argument->offset != UNSET)
            place_address(launch, argument, datum);
        else if (datum && argument->kind == ARGUMENT_VALUE)
            place_value(launch, argument, datum->bytes, datum->size);
        else if (datum && argument->spec_constant != UNSET)
            launch->spec_values[argument->spec_constant] =
                align_up(datum->size, argument->local_stride) / argument->local_stride;
        else if (datum && argument->resource != UNSET)
            launch->resources[argument->resource] = launch->arguments[i];
    }
    for (int axis = 0; axis < 3; axis++)
        if (entry->group_size_constants[axis] != UNSET)
            launch->spec_values[entry->group_size_constants[axis]] = launch->group_size[axis];
    bind_hardware_samplers(launch);
    launch->arguments = NULL;
}

static bool has_same_register(const Resource *a, const Resource *b) {
    return resource_is_bound(a) && resource_is_bound(b) &&
           resource_register_class(a) == resource_register_class(b) && a->is_from_heap == b->is_from_heap &&
           a->register_number == b->register_number && a->register_space == b->register_space;
}

void bind_by_registers(const Launch *from, Launch *to) {
    const Interface *old = &from->module->interface, *new = &to->module->interface;
    to->resources = arena_array(to->module->arena, Binding, new->resources.count);
    for (uint32_t i = 0; i < new->resources.count; i++)
        for (uint32_t j = 0; j < old->resources.count; j++)
            if (old->resources.items[j].is_used &&
                has_same_register(&old->resources.items[j], &new->resources.items[i]))
                to->resources[i] = from->resources[j];
}
