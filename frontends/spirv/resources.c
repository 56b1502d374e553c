// Descriptors become resources, and their sets and bindings become registers.
#include "frontends/spirv/reader.h"

#include "formats/spirv/image_formats.h"

#include <string.h>

// Each stage must come to the same registers alone, and an array's would run into the next binding's. So it
// has a space of its own, and so has each further variable that shows the same descriptors as another type.
enum {
    PUSH_CONSTANT_SPACE = 999,
    SPACES_PER_BINDING = 1000,
    SPACES_PER_ALIAS = 10 * 1000 * 1000,
    MOST_ALIASES = 400
};
enum { IMAGE_DIM = 3, IMAGE_ARRAYED = 5, IMAGE_MULTISAMPLED, IMAGE_SAMPLED, IMAGE_FORMAT };

// On the variable, or on its block's members.
static bool has_quality(Reader *r, uint32_t id, const Type *type, SpvDecoration which, bool needs_all) {
    uint32_t count = 0;
    for (uint32_t i = 0; type->members && i < type->count; i++)
        count += is_decorated(r, type->id, i, which);
    return is_decorated(r, id, UNSET, which) || (count && (!needs_all || count == type->count));
}

static TextureShape shape_of(Reader *r, const Type *image) {
    switch (word_of(r, image->words, IMAGE_DIM)) {
    case SpvDim1D: return SHAPE_1D;
    case SpvDim2D: return SHAPE_2D;
    case SpvDim3D: return SHAPE_3D;
    case SpvDimCube: return SHAPE_CUBE;
    case SpvDimBuffer: return SHAPE_BUFFER;
    case SpvDimSubpassData: return SHAPE_SUBPASS;
    default: refuse_module(r, "an image has a dimensionality that Vulkan lacks");
    }
}

static void describe_image(Reader *r, Resource *resource, const Type *image) {
    uint32_t format = word_of(r, image->words, IMAGE_FORMAT), channels = MOST_COMPONENTS;
    Scalar scalar = image->element->scalar;
    require(r, scalar && format < SPIRV_IMAGE_FORMAT_COUNT);
    resource->kind = RESOURCE_TEXTURE;
    resource->shape = shape_of(r, image);
    resource->is_arrayed = image->words[IMAGE_ARRAYED];
    resource->is_multisampled = image->words[IMAGE_MULTISAMPLED];
    resource->is_writable = image->words[IMAGE_SAMPLED] == 2 && resource->shape != SHAPE_SUBPASS;
    if (resource->shape == SHAPE_SUBPASS && !is_for_vulkan(r))
        resource->shape = SHAPE_2D;
    const char *name = resource->image_format = SPIRV_IMAGE_FORMATS[format];
    if (resource->is_writable) {
        if (format != SpvImageFormatUnknown) {
            channels = 0;
            for (const char *letter = "rgba"; *letter; letter++)
                channels += strchr(name, *letter) && strchr(name, *letter) < name + strcspn(name, "s");
            resource->is_snorm = strstr(name, "snorm");
            resource->is_unorm = !resource->is_snorm && !strchr("fi", name[strlen(name) - 1]);
        }
        if (resource->is_multisampled)
            need_model(r, 67, "a multisampled storage image");
        if (resource->shape == SHAPE_CUBE) { // its texels have the coordinates of the faces' layers
            if (is_for_vulkan(r))
                refuse_module(r, "'%s' is a storage cube, which is not supported for Vulkan output",
                              resource->name);
            resource->shape = SHAPE_2D;
            resource->is_arrayed = true;
        }
    }
    resource->type = data_vector(r->arena, scalar, scalar_size(scalar) == 8 ? 1 : channels);
}

static void describe_block(Reader *r, Resource *resource, const uint32_t *variable, const Type *block) {
    resource->has_fixed_layout = true;
    if (variable[3] == SpvStorageClassStorageBuffer ||
        is_decorated(r, block->id, UNSET, SpvDecorationBufferBlock)) {
        resource->kind = RESOURCE_RAW_BUFFER;
        resource->is_writable =
            resource->may_alias || !has_quality(r, variable[2], block, SpvDecorationNonWritable, true);
        return;
    }
    resource->kind = RESOURCE_CONSTANT_BUFFER;
    resource->layout = LAYOUT_D3D_CONSTANT;
    resource->type = describe_constants(r, block, resource->name);
}

static void give_register(Reader *r, Resource *resource) {
    if (resource->is_push_constant) {
        resource->register_number = 0;
        resource->register_space = PUSH_CONSTANT_SPACE;
        return;
    }
    uint32_t set = resource->vulkan_set, binding = resource->vulkan_binding;
    uint64_t space = set + (resource->array_length ? ((uint64_t)binding + 1) * SPACES_PER_BINDING : 0);
    const uint32_t key[] = {set, binding, resource_register_class(resource), resource->array_length != 0};
    uint32_t alias = (uint32_t)keymap_get_number(&r->aliases, key, sizeof key);
    keymap_put_number(r->arena, &r->aliases, key, sizeof key, alias + 1);
    if (set >= PUSH_CONSTANT_SPACE || binding == UNSET || space >= SPACES_PER_ALIAS || alias >= MOST_ALIASES)
        refuse_module(r, "no register stands for '%s', at set %u and binding %u", resource->name, set,
                      binding);
    resource->register_number = resource->array_length ? 0 : binding;
    resource->register_space = (uint32_t)space + alias * SPACES_PER_ALIAS;
}

// A block without an instance name goes by its type's.
static const char *resource_name(Reader *r, uint32_t id, const Type *type) {
    const char *own = id_of(r, id)->name, *of_type = type->members ? id_of(r, type->id)->name : NULL;
    return own && *own ? own : of_type && *of_type ? of_type : arena_printf(r->arena, "resource%u", id);
}

// Several blocks may describe one storage buffer, which is then one resource.
static uint32_t add_resource(Reader *r, Resource resource) {
    Interface *interface = &r->module->interface;
    const uint32_t key[] = {resource.vulkan_set, resource.vulkan_binding, resource.array_length,
                            resource.is_writable};
    bool is_raw = resource.kind == RESOURCE_RAW_BUFFER;
    uint32_t twin = is_raw ? (uint32_t)keymap_get_number(&r->storage_buffers, key, sizeof key) : 0;
    if (twin)
        return twin - 1;
    give_register(r, &resource);
    vec_push(r->arena, &interface->resources, resource);
    if (is_raw)
        keymap_put_number(r->arena, &r->storage_buffers, key, sizeof key, interface->resources.count);
    return interface->resources.count - 1;
}

// It follows its texture in the interface.
static void add_combined_sampler(Reader *r, const Resource *texture) {
    Resource *sampler =
        interface_add_resource(r->arena, &r->module->interface,
                               arena_printf(r->arena, "%s_sampler", texture->name), RESOURCE_SAMPLER);
    sampler->location = texture->location;
    sampler->array_length = texture->array_length;
    sampler->vulkan_set = texture->vulkan_set;
    sampler->vulkan_binding = texture->vulkan_binding;
    give_register(r, sampler);
}

void declare_resource(Reader *r, const uint32_t *variable) {
    Interface *interface = &r->module->interface;
    const Type *whole = type_of(r, variable[1])->element;
    bool is_array = whole->kind == SpvOpTypeArray || whole->kind == SpvOpTypeRuntimeArray;
    const Type *type = is_array ? whole->element : whole;
    uint32_t id = variable[2];
    Resource resource = DEFAULT_RESOURCE;
    resource.name = resource_name(r, id, type);
    resource.location = r->entry->location;
    resource.array_length = !is_array ? 0 : whole->count ? whole->count : UNBOUNDED;
    resource.is_push_constant = variable[3] == SpvStorageClassPushConstant;
    resource.may_alias = has_quality(r, id, type, SpvDecorationAliased, false);
    resource.input_attachment = decoration(r, id, UNSET, SpvDecorationInputAttachmentIndex, UNSET);
    switch (type->kind) {
    case SpvOpTypeStruct: describe_block(r, &resource, variable, type); break;
    case SpvOpTypeImage: describe_image(r, &resource, type); break;
    case SpvOpTypeSampledImage: describe_image(r, &resource, type->element); break;
    case SpvOpTypeSampler: resource.kind = RESOURCE_SAMPLER; break;
    case SpvOpTypeAccelerationStructureKHR: resource.kind = RESOURCE_ACCELERATION_STRUCTURE; break;
    default: refuse_module(r, "'%s' is of a type that no descriptor has", resource.name);
    }
    bool is_combined = type->kind == SpvOpTypeSampledImage && resource.shape != SHAPE_BUFFER;
    resource.holds_sampler = is_combined && is_for_vulkan(r);
    if (!resource.is_push_constant) {
        resource.vulkan_set = decoration(r, id, UNSET, SpvDecorationDescriptorSet, 0);
        resource.vulkan_binding = decoration(r, id, UNSET, SpvDecorationBinding, 0);
    }
    uint32_t index = add_resource(r, resource);
    interface->resources.items[index].is_coherent |=
        resource.is_writable &&
        (r->is_all_coherent || has_quality(r, id, type, SpvDecorationCoherent, false) ||
         has_quality(r, id, type, SpvDecorationVolatile, false));
    if (is_combined && !resource.holds_sampler)
        add_combined_sampler(r, &resource);
    define_pointer(r, variable, (Place){PLACE_DESCRIPTOR, whole, .resource = index});
}

Resource *resource_behind(Reader *r, LLVMValueRef handle) {
    Resource *resource = handle ? handle_resource(r->module, handle) : NULL;
    if (!resource)
        refuse_module(r, "an image or a sampler must come straight from its descriptor");
    return resource;
}

Place open_buffer(Reader *r, Place place) {
    if (place.kind != PLACE_DESCRIPTOR || place.type->kind != SpvOpTypeStruct)
        return place;
    return (Place){PLACE_BUFFER, place.type, build_handle(r->module, place.resource, place.index),
                   .resource = place.resource};
}

Value open_descriptor(Reader *r, Place place) {
    LLVMValueRef handle = build_handle(r->module, place.resource, place.index);
    if (place.type->kind != SpvOpTypeSampledImage)
        return (Value){place.type, handle};
    const Resource *texture = resource_behind(r, handle);
    bool has_sampler = !texture->holds_sampler && texture->shape != SHAPE_BUFFER;
    const Value parts[] = {
        {place.type->element, handle},
        {.llvm = has_sampler ? build_handle(r->module, place.resource + 1, place.index) : handle}};
    return (Value){place.type, .parts = arena_copy(r->arena, parts, sizeof parts)};
}
