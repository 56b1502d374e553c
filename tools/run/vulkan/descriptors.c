// Descriptor sets for the resources that the stages use.
#include "targets/spirv/interface/bindings.h"
#include "tools/run/vulkan/context.h"

enum { MOST_TYPES = 8 };

// One resource of one stage, or its counter.
typedef struct Use {
    const Launch *stage;
    const Resource *resource;
    const Binding *data;
    VkDescriptorType type;
    bool is_counter;
} Use;

// All that share a set and a binding. Several types there need a mutable descriptor.
typedef struct Slot {
    uint32_t set, binding, count;
    Vec(Use) uses;
    VkDescriptorType types[MOST_TYPES];
    uint32_t type_count;
} Slot;

typedef Vec(Slot) Slots;

static VkDescriptorType descriptor_type(const Resource *resource) {
    if (resource->holds_sampler || resource->is_combined_sampler)
        return VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    switch (resource->kind) {
    case RESOURCE_CONSTANT_BUFFER: return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    case RESOURCE_SAMPLER: return VK_DESCRIPTOR_TYPE_SAMPLER;
    case RESOURCE_ACCELERATION_STRUCTURE: return VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR;
    case RESOURCE_TEXTURE:
        if (resource->shape == SHAPE_BUFFER)
            return resource->is_writable ? VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER
                                         : VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
        return resource->is_writable ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE : VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
    default: return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    }
}

static void add_use(Vulkan *vulkan, Slots *slots, uint32_t binding, Use use) {
    Slot *slot = NULL;
    vec_each(other, slots)
        slot = other->set == use.resource->vulkan_set && other->binding == binding ? other : slot;
    if (!slot) {
        vec_push(vulkan->arena, slots, {use.resource->vulkan_set, binding, 1});
        slot = &vec_last(slots);
    }
    uint32_t known = 0,
             count = use.resource->array_length == UNBOUNDED ? use.data->count : use.resource->array_length;
    while (known < slot->type_count && slot->types[known] != use.type)
        known++;
    if (known == slot->type_count && known < MOST_TYPES)
        slot->types[slot->type_count++] = use.type;
    slot->count = count > slot->count ? count : slot->count;
    vec_push(vulkan->arena, &slot->uses, use);
}

static Slots gather_slots(Vulkan *vulkan, const Launch *stage, Descriptors *descriptors) {
    Slots slots = {0};
    for (; stage; stage = stage->next_stage) {
        const Interface *interface = &stage->module->interface;
        for (uint32_t i = 0; i < interface->resources.count; i++) {
            const Resource *resource = &interface->resources.items[i];
            const Binding *data = &stage->resources[i];
            if (resource->is_push_constant && data->count)
                descriptors->push_constants = data->items[0];
            if (!resource->is_used || !takes_descriptor(resource))
                continue;
            if (resource->kind == RESOURCE_TEXTURE &&
                (resource->is_multisampled || resource->shape == SHAPE_SUBPASS))
                give_up(vulkan, LAUNCH_FAILED,
                        "kiln run cannot fill '%s', which is multisampled or a subpass input",
                        resource->name);
            if (resource->kind == RESOURCE_SPIRV_DESCRIPTOR)
                give_up(vulkan, LAUNCH_FAILED, "kiln run cannot fill '%s', whose type is spelled in SPIR-V",
                        resource->name);
            require_feature(vulkan, resource->vulkan_set < vulkan->properties.limits.maxBoundDescriptorSets,
                            "this many descriptor sets");
            add_use(vulkan, &slots, resource->vulkan_binding,
                    (Use){stage, resource, data, descriptor_type(resource)});
            if (resource->has_counter)
                add_use(vulkan, &slots, resource->vulkan_counter_binding,
                        (Use){stage, resource, data, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, true});
            if (resource->vulkan_set >= descriptors->set_count)
                descriptors->set_count = resource->vulkan_set + 1;
        }
    }
    return slots;
}

// What the data needs, and not the code.
void enable_descriptor_features(Vulkan *vulkan, const Launch *stages) {
    Slots slots = gather_slots(vulkan, stages, &(Descriptors){0});
    vec_each(slot, &slots) {
        if (slot->type_count > 1) {
            enable_feature(vulkan, "VK_EXT_mutable_descriptor_type");
            enable_feature(vulkan, "mutableDescriptorType");
        }
        vec_each(use, &slot->uses) {
            if (use->resource->is_from_heap || use->data->count < slot->count)
                enable_feature(vulkan, "descriptorBindingPartiallyBound");
            vec_each(datum, use->data)
                if ((*datum)->sampler.address == ADDRESS_MIRROR_ONCE)
                    enable_feature(vulkan, "samplerMirrorClampToEdge");
        }
    }
}

static VkDescriptorSetLayout create_set(Vulkan *vulkan, const Slots *slots, uint32_t set,
                                        VkDescriptorSet *created) {
    Arena *arena = vulkan->arena;
    VkDescriptorSetLayoutBinding *bindings = arena_array(arena, VkDescriptorSetLayoutBinding, slots->count);
    VkDescriptorPoolSize *sizes = arena_array(arena, VkDescriptorPoolSize, slots->count);
    VkDescriptorBindingFlags *flags = arena_array(arena, VkDescriptorBindingFlags, slots->count);
    VkMutableDescriptorTypeListEXT *lists = arena_array(arena, VkMutableDescriptorTypeListEXT, slots->count);
    uint32_t count = 0;
    bool has_mutable = false;
    vec_each(slot, slots) {
        if (slot->set != set)
            continue;
        bool is_mutable = slot->type_count > 1;
        sizes[count] =
            (VkDescriptorPoolSize){is_mutable ? VK_DESCRIPTOR_TYPE_MUTABLE_EXT : slot->types[0], slot->count};
        bindings[count] = (VkDescriptorSetLayoutBinding){slot->binding, sizes[count].type, slot->count,
                                                         VK_SHADER_STAGE_ALL};
        flags[count] = is_enabled(vulkan, "descriptorBindingPartiallyBound")
                           ? VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT
                           : 0;
        lists[count++] = (VkMutableDescriptorTypeListEXT){is_mutable ? slot->type_count : 0, slot->types};
        has_mutable |= is_mutable;
    }
    VkMutableDescriptorTypeCreateInfoEXT types = {VK_STRUCTURE_TYPE_MUTABLE_DESCRIPTOR_TYPE_CREATE_INFO_EXT,
                                                  NULL, count, lists};
    VkDescriptorSetLayoutBindingFlagsCreateInfo partial = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO, has_mutable ? &types : NULL, count,
        flags};
    VkDescriptorSetLayoutCreateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, &partial, 0,
                                            count, bindings};
    VkDescriptorPoolCreateInfo pool = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, partial.pNext, 0, 1, count, sizes};
    VkDescriptorSetLayout layout = VK_NULL_HANDLE;
    VkDescriptorSetAllocateInfo allocation = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                              .descriptorSetCount = 1, &layout};
    CALL(vulkan, CreateDescriptorSetLayout, vulkan->device, &info, NULL, &layout);
    CALL(vulkan, CreateDescriptorPool, vulkan->device, &pool, NULL, &allocation.descriptorPool);
    CALL(vulkan, AllocateDescriptorSets, vulkan->device, &allocation, created);
    return layout;
}

static VkSampler create_sampler(Vulkan *vulkan, const SamplerState *state) {
    static const VkSamplerAddressMode MODES[] = {
        VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE, VK_SAMPLER_ADDRESS_MODE_REPEAT,
        VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER,
        VK_SAMPLER_ADDRESS_MODE_MIRROR_CLAMP_TO_EDGE};
    _Static_assert((int)COMPARE_GREATER_EQUAL == VK_COMPARE_OP_GREATER_OR_EQUAL, "numbered alike");
    VkSamplerAddressMode mode = MODES[state->address];
    VkSamplerCreateInfo info = {VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                .magFilter = (VkFilter)state->linear_mag,
                                (VkFilter)state->linear_min,
                                (VkSamplerMipmapMode)state->linear_mip,
                                mode,
                                mode,
                                mode,
                                state->lod_bias,
                                .compareEnable = state->compares,
                                (VkCompareOp)state->comparison,
                                state->min_lod,
                                state->max_lod,
                                VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK};
    VkSampler sampler = VK_NULL_HANDLE;
    CALL(vulkan, CreateSampler, vulkan->device, &info, NULL, &sampler);
    return sampler;
}

static VkDescriptorBufferInfo describe_buffer(Vulkan *vulkan, const Use *use, Datum *datum) {
    const Resource *resource = use->resource;
    size_t declared =
        resource_is_buffer_of_rows(resource)
            ? layout_element_stride(&use->stage->module->layouts, resource->type, resource->layout)
            : 0;
    Buffer buffer = use->is_counter
                        ? mirror_buffer(vulkan, &datum->counter, sizeof datum->counter, 0, true)
                        : mirror_buffer(vulkan, datum->bytes, datum->size, declared, resource->is_writable);
    const VkPhysicalDeviceLimits *limits = &vulkan->properties.limits;
    bool is_uniform = use->type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    require_feature(vulkan,
                    is_uniform ? declared <= limits->maxUniformBufferRange
                               : buffer.size <= limits->maxStorageBufferRange,
                    "buffers of this size");
    return (VkDescriptorBufferInfo){buffer.handle, 0, is_uniform && declared ? declared : buffer.size};
}

// The sampler of a combined descriptor may be a resource of its own.
static const SamplerState *sampler_for(const Slot *slot, uint32_t index, const Datum *texture) {
    vec_each(use, &slot->uses)
        if (use->resource->kind == RESOURCE_SAMPLER && index < use->data->count)
            return &use->data->items[index]->sampler;
    return &texture->sampler;
}

static void write_descriptor(Vulkan *vulkan, VkDescriptorSet set, const Slot *slot, const Use *use,
                             uint32_t index) {
    const Resource *resource = use->resource;
    Datum *datum = use->data->items[index];
    VkDescriptorImageInfo image = {.imageLayout = VK_IMAGE_LAYOUT_GENERAL};
    VkDescriptorBufferInfo buffer = {0};
    VkBufferView texels = VK_NULL_HANDLE;
    VkAccelerationStructureKHR scene = VK_NULL_HANDLE;
    VkWriteDescriptorSetAccelerationStructureKHR scenes = {
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_ACCELERATION_STRUCTURE_KHR, NULL, 1, &scene};
    bool is_combined = use->type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    if (resource->kind == RESOURCE_SAMPLER ? is_combined : !datum->bytes && !datum->scene)
        return;
    if (resource->kind == RESOURCE_SAMPLER || is_combined)
        image.sampler =
            create_sampler(vulkan, is_combined ? sampler_for(slot, index, datum) : &datum->sampler);
    if (resource->kind == RESOURCE_ACCELERATION_STRUCTURE)
        scene = build_scene(vulkan, datum->scene);
    else if (resource->kind == RESOURCE_TEXTURE && resource->shape == SHAPE_BUFFER)
        texels = mirror_texel_buffer(vulkan, datum, resource->is_writable);
    else if (resource->kind == RESOURCE_TEXTURE)
        image.imageView =
            mirror_image(vulkan, datum, resource->shape, resource->is_arrayed,
                         resource->is_writable ? VK_IMAGE_USAGE_STORAGE_BIT : VK_IMAGE_USAGE_SAMPLED_BIT);
    else if (resource->kind != RESOURCE_SAMPLER)
        buffer = describe_buffer(vulkan, use, datum);
    VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  scene ? &scenes : NULL,
                                  set,
                                  slot->binding,
                                  index,
                                  1,
                                  use->type,
                                  &image,
                                  &buffer,
                                  &texels};
    vulkan->UpdateDescriptorSets(vulkan->device, 1, &write, 0, NULL);
}

Descriptors create_descriptors(Vulkan *vulkan, const Launch *stages) {
    Descriptors descriptors = {0};
    Slots slots = gather_slots(vulkan, stages, &descriptors);
    VkDescriptorSetLayout *layouts = arena_array(vulkan->arena, VkDescriptorSetLayout, descriptors.set_count);
    descriptors.sets = arena_array(vulkan->arena, VkDescriptorSet, descriptors.set_count);
    for (uint32_t set = 0; set < descriptors.set_count; set++)
        layouts[set] = create_set(vulkan, &slots, set, &descriptors.sets[set]);
    vec_each(slot, &slots)
        vec_each(use, &slot->uses)
            for (uint32_t i = 0; i < use->data->count && i < slot->count; i++)
                write_descriptor(vulkan, descriptors.sets[slot->set], slot, use, i);
    VkPushConstantRange range = {VK_SHADER_STAGE_ALL, 0, vulkan->properties.limits.maxPushConstantsSize};
    require_feature(vulkan, !descriptors.push_constants || descriptors.push_constants->size <= range.size,
                    "this many bytes of push constants");
    VkPipelineLayoutCreateInfo info = {
        VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, NULL, 0, descriptors.set_count, layouts, 1, &range};
    CALL(vulkan, CreatePipelineLayout, vulkan->device, &info, NULL, &descriptors.layout);
    return descriptors;
}

void record_descriptors(Vulkan *vulkan, const Descriptors *descriptors, VkPipelineBindPoint point) {
    const Datum *constants = descriptors->push_constants;
    if (descriptors->set_count)
        vulkan->CmdBindDescriptorSets(vulkan->commands, point, descriptors->layout, 0, descriptors->set_count,
                                      descriptors->sets, 0, NULL);
    if (constants && constants->size)
        vulkan->CmdPushConstants(vulkan->commands, descriptors->layout, VK_SHADER_STAGE_ALL, 0,
                                 (uint32_t)align_up(constants->size, sizeof(uint32_t)), constants->bytes);
}
