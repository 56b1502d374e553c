#include "ir/interface.h"

#include <string.h>
#include <strings.h>

enum { BOUND = 1, BUFFER = 2, MEMBERS = 4, ROWS = 8 };

#define X(name, text, traits) traits,
static const uint8_t STAGE_TRAITS[] = {EACH_STAGE(X)};
static const uint8_t RESOURCE_TRAITS[] = {EACH_RESOURCE_KIND(X)};
#undef X

#define X(name, text, ...) text,
static const char *const STAGE_NAMES[] = {EACH_STAGE(X)};
static const char *const SYSTEM_VALUE_NAMES[] = {EACH_SYSTEM_VALUE(X)};
#undef X

const Resource DEFAULT_RESOURCE = {
    .register_number = UNSET,
    .register_space = UNSET,
    .declared_binding = UNSET,
    .vulkan_set = UNSET,
    .vulkan_binding = UNSET,
    .vulkan_counter_binding = UNSET,
    .input_attachment = UNSET,
    .vulkan_register_class = UNSET,
    .flattened_from = UNSET,
    .kernel = UNSET,
    .argument = UNSET,
};

const EntryPoint DEFAULT_ENTRY = {
    .group_size_constants = {UNSET, UNSET, UNSET},
    .payload = UNSET,
    .hit_attributes = UNSET,
    .node.root_arguments_index = UNSET,
};

const SignatureElement DEFAULT_ELEMENT = {
    .packed_row = UNSET,
    .packed_column = UNSET,
    .vulkan_location = UNSET,
    .vulkan_index = UNSET,
    .vulkan_component = UNSET,
    .vulkan_builtin_id = UNSET,
};

const KernelArgument DEFAULT_ARGUMENT = {
    .resource = UNSET,
    .offset = UNSET,
    .spec_constant = UNSET,
    .local_stride = UNSET,
};

Resource *interface_add_resource(Arena *arena, Interface *interface, const char *name, ResourceKind kind) {
    Resource resource = DEFAULT_RESOURCE;
    resource.name = name;
    resource.kind = kind;
    if (kind == RESOURCE_CONSTANT_BUFFER || kind == RESOURCE_TEXTURE_BUFFER)
        resource.layout = LAYOUT_D3D_CONSTANT;
    vec_push(arena, &interface->resources, resource);
    return &vec_last(&interface->resources);
}

EntryPoint *interface_add_entry(Arena *arena, Interface *interface, const char *name, Stage stage) {
    EntryPoint entry = DEFAULT_ENTRY;
    entry.name = name;
    entry.stage = stage;
    vec_push(arena, &interface->entries, entry);
    return &vec_last(&interface->entries);
}

SignatureElement *interface_add_element(Arena *arena, EntryPoint *entry, Direction direction) {
    SignatureElement element = DEFAULT_ELEMENT;
    element.direction = direction;
    vec_push(arena, &entry->elements, element);
    return &vec_last(&entry->elements);
}

KernelArgument *interface_add_argument(Arena *arena, EntryPoint *entry, const char *name, ArgumentKind kind) {
    KernelArgument argument = DEFAULT_ARGUMENT;
    argument.name = name;
    argument.kind = kind;
    vec_push(arena, &entry->arguments, argument);
    return &vec_last(&entry->arguments);
}

const char *sampler_addressing_name(uint32_t bits) {
    switch (bits & SAMPLER_ADDRESS_MASK) {
    case SAMPLER_CLAMP_TO_BORDER: return "clamp_to_border";
    case SAMPLER_REPEAT: return "repeat";
    case SAMPLER_MIRROR: return "mirrored_repeat";
    default: return "clamp_to_edge";
    }
}

const char *stage_name(Stage stage) {
    return STAGE_NAMES[stage];
}

bool stage_has(Stage stage, uint32_t traits) {
    return STAGE_TRAITS[stage] & traits;
}

Stage profile_named(const char *prefix) {
    Stage stage = 0;
    while (stage < STAGE_COUNT &&
           (stage_has(stage, RAY_PIPELINE | WORK_GRAPH) || strcmp(prefix, STAGE_NAMES[stage]) != 0))
        stage++;
    return stage;
}

const char *system_value_name(SystemValue value) {
    return SYSTEM_VALUE_NAMES[value];
}

SystemValue system_value_named(const char *semantic) {
    for (SystemValue value = SV_NONE + 1; value < SV_COUNT; value++)
        if (strcasecmp(semantic, SYSTEM_VALUE_NAMES[value]) == 0)
            return value;
    return SV_NONE;
}

bool resource_is_bound(const Resource *resource) {
    return RESOURCE_TRAITS[resource->kind] & BOUND && !resource->stands_for_type && !resource->is_flattened;
}

bool kind_is_buffer(ResourceKind kind) {
    return RESOURCE_TRAITS[kind] & BUFFER;
}

bool resource_is_buffer(const Resource *resource) {
    return kind_is_buffer(resource->kind);
}

bool resource_is_buffer_of_members(const Resource *resource) {
    return RESOURCE_TRAITS[resource->kind] & MEMBERS;
}

bool resource_is_buffer_of_rows(const Resource *resource) {
    return RESOURCE_TRAITS[resource->kind] & ROWS;
}

RegisterClass resource_register_class(const Resource *resource) {
    if (resource->kind == RESOURCE_CONSTANT_BUFFER)
        return REGISTER_B;
    if (resource->kind == RESOURCE_SAMPLER)
        return REGISTER_S;
    return resource->is_writable || resource->kind == RESOURCE_FEEDBACK_TEXTURE ? REGISTER_U : REGISTER_T;
}

uint32_t texture_dimensions(TextureShape shape) {
    static const uint32_t DIMENSIONS[] = {[SHAPE_BUFFER] = 1, [SHAPE_1D] = 1,   [SHAPE_2D] = 2,
                                          [SHAPE_3D] = 3,     [SHAPE_CUBE] = 3, [SHAPE_SUBPASS] = 2};
    return DIMENSIONS[shape];
}

const char *resource_type_name(Arena *arena, const Resource *resource) {
    static const char *const SHAPES[] = {[SHAPE_BUFFER] = "Buffer",    [SHAPE_1D] = "Texture1D",
                                         [SHAPE_2D] = "Texture2D",     [SHAPE_3D] = "Texture3D",
                                         [SHAPE_CUBE] = "TextureCube", [SHAPE_SUBPASS] = "SubpassInput"};
    const char *access = resource->is_rasterizer_ordered ? "RasterizerOrdered"
                         : resource->is_writable         ? "RW"
                                                         : "";
    const char *array = resource->is_arrayed ? "Array" : "";
    switch (resource->kind) {
    case RESOURCE_CONSTANT_BUFFER: return resource->is_cbuffer_block ? "cbuffer" : "ConstantBuffer";
    case RESOURCE_TEXTURE_BUFFER: return resource->is_cbuffer_block ? "tbuffer" : "TextureBuffer";
    case RESOURCE_STRUCTURED_BUFFER: return arena_printf(arena, "%sStructuredBuffer", access);
    case RESOURCE_RAW_BUFFER: return arena_printf(arena, "%sByteAddressBuffer", access);
    case RESOURCE_TEXTURE:
        return arena_printf(arena, "%s%s%s%s", access, SHAPES[resource->shape],
                            resource->is_multisampled ? "MS" : "", array);
    case RESOURCE_SAMPLER: return resource->is_comparison ? "SamplerComparisonState" : "SamplerState";
    case RESOURCE_ACCELERATION_STRUCTURE: return "RaytracingAccelerationStructure";
    case RESOURCE_FEEDBACK_TEXTURE: return arena_printf(arena, "FeedbackTexture2D%s", array);
    case RESOURCE_SPIRV_DESCRIPTOR: return "SpirvOpaqueType";
    default: return "payload";
    }
}

#define COPY_ITEMS(arena, vec) \
    ((vec)->items = arena_copy(arena, (vec)->items, sizeof *(vec)->items * (vec)->count), \
     (vec)->capacity = (vec)->count)

Interface interface_copy(Arena *arena, const Interface *interface) {
    Interface copy = *interface;
    COPY_ITEMS(arena, &copy.resources);
    COPY_ITEMS(arena, &copy.entries);
    vec_each(entry, &copy.entries)
        COPY_ITEMS(arena, &entry->arguments);
    return copy;
}
