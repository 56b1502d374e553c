// Gives resources their places in Vulkan, by dxc's rules.
//
//     before:  register(u3, space2), with -fvk-u-shift 10 2
//     after:   set 2, binding 13
#include "targets/spirv/interface/bindings.h"

#include "ir/ops.h"

#include <string.h>

typedef struct Binder {
    Module *module;
    KeyMap taken;
    KeyMap next_free; // by set and starting binding, so that each search goes on from the last
    // As in dxc once any struct holds resources: an array takes a number for each element
    bool spreads_arrays;
} Binder;

bool takes_descriptor(const Resource *resource) {
    return resource_is_bound(resource) && !resource->is_push_constant && !resource->is_shader_record;
}

uint32_t counter_set_of(const Resource *resource) {
    return resource->is_from_heap ? resource->vulkan_counter_set : resource->vulkan_set;
}

LayoutRule layout_for(const Options *options, const Resource *resource) {
    bool is_constant =
        resource->kind == RESOURCE_CONSTANT_BUFFER || resource->kind == RESOURCE_TEXTURE_BUFFER;
    bool is_uniform = resource->kind == RESOURCE_CONSTANT_BUFFER && takes_descriptor(resource);
    switch (options->vulkan_layout) {
    case VULKAN_LAYOUT_DX:
        return is_constant && takes_descriptor(resource) ? LAYOUT_DX_CONSTANT : LAYOUT_D3D_STRUCTURED;
    case VULKAN_LAYOUT_GL: return is_uniform ? LAYOUT_STD140 : LAYOUT_STD430;
    case VULKAN_LAYOUT_SCALAR: return LAYOUT_SCALAR;
    default: return is_uniform ? LAYOUT_STD140_RELAXED : LAYOUT_STD430_RELAXED;
    }
}

static uint32_t take(Binder *binder, uint32_t set, uint32_t binding, uint32_t count) {
    for (uint32_t key[] = {set, binding}; count--; key[1]++)
        keymap_put_number(binder->module->arena, &binder->taken, key, sizeof key, true);
    return binding;
}

// Takes the lowest `count` free bindings in a row.
static uint32_t take_free(Binder *binder, uint32_t set, uint32_t least, uint32_t count) {
    const uint32_t start[] = {set, least, count};
    uint32_t first = least + (uint32_t)keymap_get_number(&binder->next_free, start, sizeof start);
    for (uint32_t key[] = {set, first}; key[1] - first < count; key[1]++)
        if (keymap_get_number(&binder->taken, key, sizeof key))
            first = key[1] + 1;
    keymap_put_number(binder->module->arena, &binder->next_free, start, sizeof start, first - least);
    return take(binder, set, first, count);
}

static uint32_t binding_count(const Binder *binder, const Resource *resource) {
    return binder->spreads_arrays && resource->array_length && resource->array_length != UNBOUNDED
               ? resource->array_length
               : 1;
}

typedef struct Register {
    RegisterClass register_class;
    uint32_t number, space;
} Register;

static Register register_of(const Options *options, const Resource *resource) {
    Register place = {resource_register_class(resource), resource->register_number, resource->register_space};
    if (resource->vulkan_register_class != UNSET)
        place = (Register){resource->vulkan_register_class, resource->vulkan_register,
                           resource->vulkan_register_space};
    if (place.space == UNSET)
        place.space = options->auto_binding_space == UNSET ? 0 : options->auto_binding_space;
    return place;
}

// The last shift that is given for a space holds.
static uint32_t shift_of(const Options *options, Register place) {
    uint32_t shift = 0;
    vec_each(given, &options->binding_shifts)
        if (given->register_class == place.register_class &&
            (given->space == UNSET || given->space == place.space))
            shift = given->shift;
    return shift;
}

static uint32_t least_free_binding(const Options *options, const Resource *resource) {
    Register place = {resource_register_class(resource), .space = resource->vulkan_set};
    return options->auto_shift_bindings ? shift_of(options, place) : 0;
}

// DXIL was written with no thought of Vulkan, so its classes take turns. That depends on no other
// resource, and so all stages of a pipeline agree.
static uint32_t binding_for(const Options *options, const Resource *resource, Register place) {
    if (resource->is_kept && !options->binding_shifts.count)
        return place.number * REGISTER_CLASS_COUNT + place.register_class;
    return place.number + shift_of(options, place);
}

static void bind_by_table(Module *module, Resource *resource) {
    Register place = register_of(module->options, resource);
    vec_each(row, &module->options->register_bindings) {
        if (row->register_class == place.register_class && row->register_number == place.number &&
            row->space == place.space) {
            resource->vulkan_set = row->set;
            resource->vulkan_binding = row->binding;
            return;
        }
    }
    report_error(module->diagnostics, resource->location, "no -fvk-bind-register covers '%s'",
                 resource->name);
}

static void bind_as_declared(Binder *binder, Resource *resource) {
    const Options *options = binder->module->options;
    bool is_globals = strcmp(resource->name, "$Globals") == 0;
    if (binder->module->target->becomes_text)
        resource->declared_binding = resource->vulkan_binding;
    if ((options->packs_bindings || binder->module->target->becomes_text) && !resource->is_combined_sampler) {
        resource->vulkan_set = options->packed_set;
        resource->vulkan_binding = resource->vulkan_counter_binding = UNSET;
    } else if (is_globals && options->globals_binding.binding != UNSET) {
        resource->vulkan_set = options->globals_binding.set;
        resource->vulkan_binding = options->globals_binding.binding + least_free_binding(options, resource);
    } else if (options->register_bindings.count) {
        bind_by_table(binder->module, resource);
    } else if (resource->vulkan_binding != UNSET) {
        if (resource->vulkan_set == UNSET)
            resource->vulkan_set = options->auto_binding_space == UNSET ? 0 : options->auto_binding_space;
    } else {
        Register place = register_of(options, resource);
        resource->vulkan_set = place.space;
        if (place.number != UNSET)
            resource->vulkan_binding = binding_for(options, resource, place);
    }
    if (resource->vulkan_binding != UNSET)
        take(binder, resource->vulkan_set, resource->vulkan_binding, binding_count(binder, resource));
    if (resource->vulkan_counter_binding != UNSET && (resource->has_counter || resource->is_append))
        take(binder, resource->vulkan_set, resource->vulkan_counter_binding, 1);
}

static void bind_counter(Binder *binder, Resource *resource) {
    if (resource->vulkan_counter_binding == UNSET) // no shift applies, as in dxc
        resource->vulkan_counter_binding = take_free(binder, resource->vulkan_set, 0, 1);
}

// As in dxc, the counter that the code comes to first gets the lower binding.
static void bind_counters_as_used(Binder *binder) {
    Module *module = binder->module;
    if (!module_uses(module, OP_BUFFER_COUNT))
        return;
    each_function(function, module->llvm) {
        each_instruction_in(call, function) {
            Resource *resource = op_of(module, call) == OP_BUFFER_COUNT
                                     ? handle_resource(module, op_operand(call, ACCESSED_HANDLE))
                                     : NULL;
            if (resource && !resource->is_from_heap)
                bind_counter(binder, resource);
        }
    }
}

// A texture and its [[vk::combinedImageSampler]] sampler are one descriptor.
static void share_combined_binding(Interface *interface, Resource *sampler) {
    vec_each(texture, &interface->resources)
        if (texture->is_combined_sampler && texture->kind == RESOURCE_TEXTURE &&
            sampler->register_number != UNSET && texture->register_number == sampler->register_number &&
            texture->vulkan_set == sampler->vulkan_set)
            sampler->vulkan_binding = texture->vulkan_binding;
}

// A flattened array has taken the bindings for all of its elements.
static void bind_elements(Binder *binder) {
    Interface *interface = &binder->module->interface;
    vec_each(element, &interface->resources) {
        if (element->flattened_from == UNSET)
            continue;
        const Resource *array = &interface->resources.items[element->flattened_from];
        element->vulkan_set = array->vulkan_set;
        element->vulkan_binding = array->vulkan_binding + element->flattened_index;
        element->vulkan_counter_binding =
            array->vulkan_counter_binding == UNSET
                ? UNSET
                : take(binder, array->vulkan_set, array->vulkan_counter_binding + element->flattened_index,
                       1);
        if (element->is_append)
            bind_counter(binder, element);
    }
}

static SetAndBinding heap_place(Binder *binder, SetAndBinding *place) {
    if (place->binding == UNSET)
        *place = (SetAndBinding){take_free(binder, 0, 0, 1), 0};
    return *place;
}

// Whether or not the shader uses them, so that its other bindings do not depend on that.
static void reserve_heaps(Binder *binder) {
    const Options *options = binder->module->options;
    const SetAndBinding heaps[] = {options->resource_heap_binding, options->sampler_heap_binding,
                                   options->counter_heap_binding};
    for (size_t i = 0; i < COUNT_OF(heaps); i++)
        if (heaps[i].binding != UNSET)
            take(binder, heaps[i].set, heaps[i].binding, 1);
}

static void bind_heaps(Binder *binder) {
    const Options *options = binder->module->options;
    SetAndBinding heaps[] = {options->resource_heap_binding, options->sampler_heap_binding},
                  counters = options->counter_heap_binding;
    for (int is_sampler = 0; is_sampler < 2; is_sampler++) {
        vec_each(resource, &binder->module->interface.resources) {
            if (resource->is_from_heap && (resource->kind == RESOURCE_SAMPLER) == is_sampler) {
                SetAndBinding place = heap_place(binder, &heaps[is_sampler]);
                resource->vulkan_set = place.set;
                resource->vulkan_binding = place.binding;
            }
        }
    }
    vec_each(resource, &binder->module->interface.resources)
        if (resource->is_from_heap && resource->has_counter) {
            resource->vulkan_counter_binding = heap_place(binder, &counters).binding;
            resource->vulkan_counter_set = counters.set;
        }
}

static void assign_bindings(Module *module) {
    const Options *options = module->options;
    Binder binder = {.module = module};
    Vec(Resource *) declared = {0};
    module->layouts = (Layouts){module->arena, .use_vulkan_offsets = true};
    vec_each(resource, &module->interface.resources) {
        binder.spreads_arrays |=
            resource->is_flattened || (takes_descriptor(resource) && strchr(resource->name, '.'));
        if (!resource->has_fixed_layout)
            resource->layout = layout_for(options, resource);
        if (resource->is_flattened ||
            (takes_descriptor(resource) && !resource->is_from_heap && resource->flattened_from == UNSET))
            vec_push(module->arena, &declared, resource);
    }
    reserve_heaps(&binder);
    vec_each(resource, &declared)
        bind_as_declared(&binder, *resource);
    vec_each(item, &declared) {
        Resource *resource = *item;
        if (resource->vulkan_binding == UNSET)
            resource->vulkan_binding =
                take_free(&binder, resource->vulkan_set, least_free_binding(options, resource),
                          binding_count(&binder, resource));
        if (resource->is_append && !resource->is_flattened)
            bind_counter(&binder, resource);
        if (resource->is_combined_sampler && resource->kind == RESOURCE_SAMPLER &&
            options->binding_shifts.count)
            share_combined_binding(&module->interface, resource);
    }
    bind_elements(&binder);
    bind_counters_as_used(&binder);
    vec_each(resource, &declared)
        if ((*resource)->has_counter)
            bind_counter(&binder, *resource);
    bind_heaps(&binder);
}

const Pass assign_bindings_pass = {"assign_bindings", assign_bindings,
                                   FORM_DIRECT_HANDLES | FORM_MARKED_RESOURCES};
