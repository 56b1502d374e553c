// The part of the reflection header from which a host makes its layouts and pipelines, in Vulkan's own names.
#include "driver/reflection_header.h"

#include "support/c_text.h"

#include <ctype.h>
#include <string.h>

static const char *texture_type_name(const Resource *texture) {
    if (texture->shape == SHAPE_SUBPASS)
        return "VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT";
    if (texture->shape == SHAPE_BUFFER)
        return texture->is_writable ? "VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER"
                                    : "VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER";
    return texture->is_writable ? "VK_DESCRIPTOR_TYPE_STORAGE_IMAGE" : "VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE";
}

// NULL if only the source knows.
static const char *descriptor_type_name(const Resource *resource) {
    if (resource->holds_sampler || resource->is_combined_sampler)
        return "VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER";
    switch (resource->kind) {
    case RESOURCE_CONSTANT_BUFFER: return "VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER";
    case RESOURCE_SAMPLER: return "VK_DESCRIPTOR_TYPE_SAMPLER";
    case RESOURCE_ACCELERATION_STRUCTURE: return "VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR";
    case RESOURCE_TEXTURE: return texture_type_name(resource);
    default: return resource_is_buffer(resource) ? "VK_DESCRIPTOR_TYPE_STORAGE_BUFFER" : NULL;
    }
}

static const char *address_mode_name(Arena *arena, uint32_t sampler_state) {
    char *name = arena_printf(arena, "VK_SAMPLER_ADDRESS_MODE_%s", sampler_addressing_name(sampler_state));
    for (char *letter = name; *letter; letter++)
        *letter = (char)toupper(*letter);
    return name;
}

// A list is a macro of initializers, each with its comma, and NAME_COUNT beside it.
static void define_list(Header *header, const char *scope, const char *name, const StringVec *items) {
    Bytes text = {0};
    vec_each(item, items)
        bytes_printf(header->arena, &text, "\\\n    %s, ", *item);
    if (text.count)
        text.items[text.count - 1] = '\0';
    define_text(header, scope, arena_printf(header->arena, "%sS", name), text.count ? text.items : "");
    define_number(header, scope, name, "_COUNT", items->count);
}

static bool has_descriptor(const Module *module, const Resource *resource, uint32_t entry) {
    return is_reflected(module, resource) && !resource->is_push_constant && !resource->is_shader_record &&
           resource->vulkan_binding != UNSET && (resource->kernel == UNSET || resource->kernel == entry);
}

// Where resources share a binding, the first gives its type.
static void write_set(Header *header, uint32_t entry, uint32_t set) {
    const Interface *interface = &header->module->interface;
    const char *stages = entry != UNSET && interface->entries.items[entry].stage == STAGE_COMPUTE
                             ? "VK_SHADER_STAGE_COMPUTE_BIT"
                             : "VK_SHADER_STAGE_ALL";
    StringVec bindings = {0};
    KeyMap taken = {0};
    vec_each(resource, &interface->resources)
        for (int is_counter = 0;
             has_descriptor(header->module, resource, entry) && is_counter <= resource->has_counter;
             is_counter++) {
            uint32_t own_set = is_counter && resource->is_from_heap ? resource->vulkan_counter_set
                                                                    : resource->vulkan_set,
                     binding = is_counter ? resource->vulkan_counter_binding : resource->vulkan_binding,
                     count = resource->array_length == UNBOUNDED ? 0
                             : resource->array_length            ? resource->array_length
                                                                 : 1;
            if (own_set != set || !descriptor_type_name(resource) ||
                keymap_get_number(&taken, &binding, sizeof binding))
                continue;
            keymap_put_number(header->arena, &taken, &binding, sizeof binding, true);
            vec_push(header->arena, &bindings,
                     arena_printf(header->arena, "{%u, %s, %u, %s, NULL}", binding,
                                  descriptor_type_name(resource), count, stages));
        }
    define_list(header, header_scope(header, entry), arena_printf(header->arena, "SET%u_BINDING", set),
                &bindings);
}

// Of one entry point, or with UNSET of a library as a whole.
static void write_layout(Header *header, uint32_t entry) {
    Module *module = header->module;
    const uint32_t first_set = 0;
    KeyMap written = {0};
    uint32_t pushed = 0;
    write_set(header, entry, first_set);
    keymap_put_number(header->arena, &written, &first_set, sizeof first_set, true);
    vec_each(resource, &module->interface.resources) {
        const uint32_t *set = &resource->vulkan_set;
        if (resource->is_push_constant && is_reflected(module, resource) &&
            (resource->kernel == UNSET || resource->kernel == entry))
            pushed = layout_element_stride(&module->layouts, resource->type, resource->layout);
        if (!has_descriptor(module, resource, entry) || keymap_get_number(&written, set, sizeof *set))
            continue;
        keymap_put_number(header->arena, &written, set, sizeof *set, true);
        write_set(header, entry, *set);
    }
    define_number(header, header_scope(header, entry), "PUSH_CONSTANT_BYTES", "", pushed);
}

// Each constant has eight bytes of the data, whatever its type.
static void write_specialization(Header *header) {
    StringVec entries = {0}, defaults = {0};
    vec_each(constant, &header->module->interface.spec_constants) {
        vec_push(header->arena, &defaults,
                 arena_printf(header->arena, "%lluull", (unsigned long long)constant->default_bits));
        vec_push(header->arena, &entries,
                 arena_printf(header->arena, "{%u, %zu, %u}", constant->id, entries.count * sizeof(uint64_t),
                              scalar_size(constant->scalar)));
    }
    define_list(header, "", "SPECIALIZATION_CONSTANT", &entries);
    define_list(header, "", "SPECIALIZATION_DEFAULT", &defaults);
}

void write_vulkan_lists(Header *header) {
    const Module *module = header->module;
    const Interface *interface = &module->interface;
    StringVec features = {0}, extensions = {0};
    if (interface->is_library)
        write_layout(header, UNSET);
    for (uint32_t i = 0; !interface->is_library && i < interface->entries.count; i++)
        write_layout(header, i);
    vec_each(resource, &interface->resources) {
        const char *scope = header_scope(header, resource->kernel);
        if (has_descriptor(module, resource, resource->kernel) && descriptor_type_name(resource))
            define_text(header, scope, arena_printf(header->arena, "%s_DESCRIPTOR_TYPE", resource->name),
                        descriptor_type_name(resource));
        if (resource->sampler_state)
            define_text(header, scope, arena_printf(header->arena, "%s_ADDRESS_MODE", resource->name),
                        address_mode_name(header->arena, resource->sampler_state));
    }
    write_specialization(header);
    vec_each(name, &module->required_features) {
        StringVec *list = strncmp(*name, "VK_", strlen("VK_")) == 0 ? &extensions : &features;
        vec_push(header->arena, list, c_string(header->arena, *name));
    }
    define_list(header, "", "FEATURE", &features);
    define_list(header, "", "EXTENSION", &extensions);
}
