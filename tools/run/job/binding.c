// Matches a job's resources with a shader's.
#include "ir/descriptors.h"
#include "ir/passes/memory/pointer_identities.h"
#include "tools/run/arguments.h"
#include "tools/run/job/job.h"

#include <string.h>

static Datum *at_register(const Job *job, const Resource *resource, uint64_t number) {
    Datum *found = NULL;
    vec_each(given, &job->resources) {
        if (given->register_class != resource_register_class(resource) || given->register_number == UNSET ||
            given->register_space != (resource->register_space == UNSET ? 0 : resource->register_space) ||
            number < given->register_number || number - given->register_number >= given->data->data.count)
            continue;
        if (!found || strcmp(given->data->name, resource->name) == 0) // where a job gives a register twice
            found = given->data->data.items[number - given->register_number];
    }
    return found;
}

static Binding by_registers(const Job *job, const Resource *resource) {
    Binding binding = {0};
    Datum *datum = NULL;
    while ((!binding.count || binding.count < resource->array_length) &&
           (datum = at_register(job, resource, (uint64_t)resource->register_number + binding.count)))
        vec_push(job->arena, &binding, datum);
    return binding;
}

// In SPIR-V input a counter is a buffer of its own.
static Binding counters_of(const Job *job, const JobData *data) {
    Binding binding = {0};
    vec_each(datum, &data->data) {
        Datum counter = {.bytes = (char *)&(*datum)->counter, .size = sizeof(*datum)->counter};
        vec_push(job->arena, &binding, arena_copy(job->arena, &counter, sizeof counter));
    }
    return binding;
}

static Binding by_vulkan_binding(const Job *job, const Resource *resource) {
    vec_each(given, &job->resources)
        if (given->set == resource->vulkan_set && given->binding == resource->vulkan_binding)
            return given->data->data;
    vec_each(given, &job->resources)
        if (given->set == resource->vulkan_set && given->counter_binding == resource->vulkan_binding)
            return counters_of(job, given->data);
    return (Binding){0};
}

// The descriptors that are of another class, or not given, stay empty.
static Binding from_heap(const Job *job, const Resource *resource) {
    Binding binding = {0};
    vec_each(given, &job->resources) {
        if (given->heap_index == UNSET || given->register_class != resource_register_class(resource))
            continue;
        while (binding.count <= given->heap_index)
            vec_push(job->arena, &binding, arena_new(job->arena, Datum));
        binding.items[given->heap_index] = given->data->data.items[0];
    }
    return binding;
}

static Binding by_name(const Job *job, const char *name) {
    const JobData *data = keymap_get(&job->data_by_name, name, strlen(name));
    return data ? data->data : (Binding){0};
}

static Binding find_binding(const Job *job, const Resource *resource, bool by_vulkan_bindings) {
    Binding binding = {0};
    if (resource->is_push_constant && job->push_constants.size)
        vec_push(job->arena, &binding, arena_copy(job->arena, &job->push_constants, sizeof(Datum)));
    else if (resource->is_from_heap)
        binding = from_heap(job, resource);
    else if (by_vulkan_bindings)
        binding = by_vulkan_binding(job, resource);
    if (!binding.count && resource->register_number != UNSET)
        binding = by_registers(job, resource);
    return binding.count ? binding : by_name(job, resource->name);
}

static const char *mismatch(const Resource *resource, const Datum *datum) {
    if (resource->kind == RESOURCE_ACCELERATION_STRUCTURE)
        return datum->scene ? NULL : "an acceleration structure";
    if (resource->kind != RESOURCE_SAMPLER && !datum->bytes)
        return "a buffer";
    if (resource->kind != RESOURCE_TEXTURE || resource->shape == SHAPE_BUFFER)
        return NULL;
    if (datum->size < (size_t)datum->format.channels * scalar_size(datum->format.scalar))
        return "a texture with texels";
    if (resource->shape == SHAPE_CUBE && (datum->layers % CUBE_FACES || datum->width != datum->height))
        return "a texture with six square slices";
    bool fits = (resource->shape == SHAPE_3D ? datum->layers : datum->depth) == 1 &&
                (resource->shape != SHAPE_1D || datum->height == 1);
    return fits ? NULL : "a texture of its dimensions";
}

static void bind_resources(const Job *job, bool by_vulkan_bindings, Launch *launch) {
    Module *module = launch->module;
    launch->resources = arena_array(job->arena, Binding, module->interface.resources.count);
    for (uint32_t i = 0; i < module->interface.resources.count; i++) {
        const Resource *resource = &module->interface.resources.items[i];
        if (!resource->is_used || !resource_is_bound(resource) || resource->is_print_buffer)
            continue;
        Binding *binding = &launch->resources[i];
        *binding = find_binding(job, resource, by_vulkan_bindings);
        const char *wanted = binding->count ? NULL : "anything";
        vec_each(datum, binding)
            wanted = wanted || resource->is_from_heap ? wanted : mismatch(resource, *datum);
        if (wanted)
            report_error(module->diagnostics, resource->location, "the job does not bind %s to '%s'", wanted,
                         resource->name);
    }
}

// What follows `name` and an equals sign, or NULL.
static const char *value_of(const char *assignment, const char *name) {
    size_t length = strlen(name);
    return strncmp(assignment, name, length) == 0 && assignment[length] == '=' ? assignment + length + 1
                                                                               : NULL;
}

// A kernel's arguments have no registers, so each takes what the shader's list gives, or the buffer of its
// name.
static void bind_kernel(const Job *job, const JobShader *shader, const EntryPoint *kernel, Launch *launch) {
    Diagnostics *diagnostics = launch->module->diagnostics;
    launch->arguments = arena_array(job->arena, Binding, launch->entry->arguments.count);
    for (uint32_t i = 0; i < kernel->arguments.count; i++) {
        const KernelArgument *argument = &kernel->arguments.items[i];
        const char *value = NULL;
        vec_each(given, &shader->arguments)
            value = value_of(*given, argument->name) ? value_of(*given, argument->name) : value;
        const char *name = value ? value : argument->name;
        launch->arguments[i] = by_name(job, name);
        bool needs_buffer = !value || argument->kind == ARGUMENT_IMAGE ||
                            (is_buffer_argument(argument) && strcmp(value, "null") != 0);
        if (!needs_buffer && !launch->arguments[i].count)
            bind_kernel_value(launch, argument, value, &launch->arguments[i]);
        else if (!launch->arguments[i].count || !launch->arguments[i].items[0]->bytes)
            report_error(diagnostics, argument->location, "the job has no buffer called '%s'", name);
    }
}

static void check_argument_names(const JobShader *shader, const EntryPoint *entry, Diagnostics *diagnostics) {
    vec_each(given, &shader->arguments) {
        bool is_known = false;
        vec_each(argument, &entry->arguments)
            is_known |= value_of(*given, argument->name) != NULL;
        if (!is_known)
            report_error(diagnostics, entry->location, "'%s' has no argument '%.*s'", entry->name,
                         (int)strcspn(*given, "="), *given);
    }
}

bool needs_direct3d_layout(const Job *job, Module *module) {
    vec_each(resource, &module->interface.resources) {
        if (resource->kind != RESOURCE_STRUCTURED_BUFFER || !resource->is_used)
            continue;
        uint32_t own = layout_element_stride(&module->layouts, resource->type, resource->layout);
        vec_each(given, &job->resources)
            if (given->set == resource->vulkan_set && given->binding == resource->vulkan_binding &&
                given->data->stride != own &&
                given->data->stride ==
                    layout_element_stride(&module->layouts, resource->type, LAYOUT_D3D_STRUCTURED))
                return true;
    }
    return false;
}

bool bind_job(const Job *job, const JobShader *shader, const Interface *source, bool by_vulkan_bindings,
              Launch *launch) {
    check_argument_names(shader, source->entries.items, launch->module->diagnostics);
    if (source->entries.items[0].is_kernel)
        bind_kernel(job, shader, &source->entries.items[0], launch);
    else
        bind_resources(job, by_vulkan_bindings, launch);
    for (uint32_t i = 0; i < source->spec_constants.count; i++)
        vec_each(given, &shader->constants)
            if (given->id == source->spec_constants.items[i].id)
                launch->spec_values[i] = given->default_bits;
    launch->draw = job->draw;
    return !launch->module->diagnostics->error_count;
}
