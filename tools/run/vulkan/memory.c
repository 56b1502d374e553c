// Buffers and images, and their contents on the way to the device and back.
#include "tools/run/vulkan/context.h"

#include <string.h>

enum { MOST_LEVELS = 16 };

static VkDeviceMemory allocate(Vulkan *vulkan, VkMemoryRequirements needs, VkMemoryPropertyFlags flags) {
    VkPhysicalDeviceMemoryProperties offered;
    vulkan->GetPhysicalDeviceMemoryProperties(vulkan->physical, &offered);
    VkMemoryAllocateFlagsInfo addressable = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                             .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                 is_enabled(vulkan, "bufferDeviceAddress") ? &addressable : NULL, needs.size};
    while (info.memoryTypeIndex < offered.memoryTypeCount &&
           (!(needs.memoryTypeBits >> info.memoryTypeIndex & 1) ||
            (offered.memoryTypes[info.memoryTypeIndex].propertyFlags & flags) != flags))
        info.memoryTypeIndex++;
    require_feature(vulkan, info.memoryTypeIndex < offered.memoryTypeCount, "a fitting type of memory");
    VkDeviceMemory memory = VK_NULL_HANDLE;
    CALL(vulkan, AllocateMemory, vulkan->device, &info, NULL, &memory);
    return memory;
}

Buffer create_buffer(Vulkan *vulkan, VkDeviceSize size, bool is_mapped) {
    VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .size = size ? align_up(size, sizeof(uint32_t)) : sizeof(uint32_t)};
    info.usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                 VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT |
                 VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                 VK_BUFFER_USAGE_VERTEX_BUFFER_BIT;
    if (is_enabled(vulkan, "bufferDeviceAddress"))
        info.usage |= VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    if (is_enabled(vulkan, "accelerationStructure"))
        info.usage |= VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR |
                      VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR;
    Buffer buffer = {.size = info.size};
    VkMemoryRequirements needs;
    CALL(vulkan, CreateBuffer, vulkan->device, &info, NULL, &buffer.handle);
    vulkan->GetBufferMemoryRequirements(vulkan->device, buffer.handle, &needs);
    VkDeviceMemory memory =
        allocate(vulkan, needs,
                 is_mapped ? VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
                           : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    CALL(vulkan, BindBufferMemory, vulkan->device, buffer.handle, memory, 0);
    if (is_mapped) {
        CALL(vulkan, MapMemory, vulkan->device, memory, 0, VK_WHOLE_SIZE, 0, &buffer.mapped);
        memset(buffer.mapped, 0, buffer.size);
    }
    return buffer;
}

VkDeviceAddress buffer_address(Vulkan *vulkan, Buffer buffer) {
    return vulkan->GetBufferDeviceAddress(
        vulkan->device,
        &(VkBufferDeviceAddressInfo){VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, .buffer = buffer.handle});
}

static Mirror *new_mirror(Vulkan *vulkan, Map *known, void *host, size_t size, size_t least_size) {
    Mirror *mirror = arena_new(vulkan->arena, Mirror);
    *mirror =
        (Mirror){host, size, .staging = create_buffer(vulkan, size > least_size ? size : least_size, true)};
    if (size) {
        memcpy(mirror->staging.mapped, host, size);
        map_put(vulkan->arena, known, host, mirror);
    }
    vec_push(vulkan->arena, &vulkan->mirrors, mirror);
    return mirror;
}

Buffer mirror_buffer(Vulkan *vulkan, void *host, size_t size, size_t least_size, bool is_result) {
    Mirror *mirror = size ? map_get(&vulkan->buffers, host) : NULL;
    if (!mirror || mirror->buffer.size < least_size) {
        mirror = new_mirror(vulkan, &vulkan->buffers, host, size, least_size);
        mirror->buffer = create_buffer(vulkan, mirror->staging.size, false);
        vulkan->CmdCopyBuffer(vulkan->commands, mirror->staging.handle, mirror->buffer.handle, 1,
                              &(VkBufferCopy){.size = mirror->buffer.size});
    }
    mirror->is_result |= is_result && size;
    return mirror->buffer;
}

// The copies from the staging buffers have only been recorded, so those can still take the addresses.
void relocate_addresses(Vulkan *vulkan, const Launch *stage) {
    vec_each(each, &stage->relocations)
        mirror_buffer(vulkan, each->target, each->target_size, 0, true);
    vec_each(each, &stage->relocations) {
        const Mirror *target = map_get(&vulkan->buffers, each->target),
                     *holder = map_get(&vulkan->buffers, each->holder->bytes);
        VkDeviceAddress address = buffer_address(vulkan, target->buffer) + each->offset;
        memcpy(each->holder->bytes + each->position, &address, sizeof address);
        if (holder)
            memcpy((char *)holder->staging.mapped + each->position, &address, sizeof address);
    }
}

VkFormat vulkan_format(TexelFormat format) {
    // Vulkan numbers the formats of one width evenly, by their channels.
    static const struct {
        VkFormat one, two;
    } FORMATS[SCALAR_COUNT] = {
        [SCALAR_BOOL] = {VK_FORMAT_R32_UINT, VK_FORMAT_R32G32_UINT},
        [SCALAR_I16] = {VK_FORMAT_R16_SINT, VK_FORMAT_R16G16_SINT},
        [SCALAR_U16] = {VK_FORMAT_R16_UINT, VK_FORMAT_R16G16_UINT},
        [SCALAR_I32] = {VK_FORMAT_R32_SINT, VK_FORMAT_R32G32_SINT},
        [SCALAR_U32] = {VK_FORMAT_R32_UINT, VK_FORMAT_R32G32_UINT},
        [SCALAR_I64] = {VK_FORMAT_R64_SINT, VK_FORMAT_R64G64_SINT},
        [SCALAR_U64] = {VK_FORMAT_R64_UINT, VK_FORMAT_R64G64_UINT},
        [SCALAR_F16] = {VK_FORMAT_R16_SFLOAT, VK_FORMAT_R16G16_SFLOAT},
        [SCALAR_F32] = {VK_FORMAT_R32_SFLOAT, VK_FORMAT_R32G32_SFLOAT},
        [SCALAR_F64] = {VK_FORMAT_R32G32_UINT, VK_FORMAT_R32G32B32A32_UINT},
    };
    static const VkFormat BYTES[] = {VK_FORMAT_R8_UINT, VK_FORMAT_R8G8_UINT, VK_FORMAT_R8G8B8_UINT,
                                     VK_FORMAT_R8G8B8A8_UINT};
    if (format.is_depth)
        return VK_FORMAT_D32_SFLOAT;
    if (format.scalar == SCALAR_U8)
        return BYTES[format.channels - 1];
    if (format.scalar == SCALAR_F64 && format.channels > 2)
        return VK_FORMAT_UNDEFINED;
    return FORMATS[format.scalar].one +
           (format.channels - 1) * (FORMATS[format.scalar].two - FORMATS[format.scalar].one);
}

static VkFormat require_format(Vulkan *vulkan, TexelFormat format, bool is_buffer, VkFormatFeatureFlags use) {
    VkFormatProperties offered;
    vulkan->GetPhysicalDeviceFormatProperties(vulkan->physical, vulkan_format(format), &offered);
    require_feature(vulkan, (is_buffer ? offered.bufferFeatures : offered.optimalTilingFeatures) & use,
                    arena_printf(vulkan->arena, "a format of %u %s channels for this use", format.channels,
                                 scalar_name(format.scalar)));
    return vulkan_format(format);
}

VkBufferView mirror_texel_buffer(Vulkan *vulkan, const Datum *datum, bool is_writable) {
    size_t texel_size = datum->format.channels * scalar_size(datum->format.scalar);
    VkBufferViewCreateInfo info = {
        VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
        .buffer = mirror_buffer(vulkan, datum->bytes, datum->size, texel_size, is_writable).handle,
        .range = datum->size < texel_size ? texel_size : datum->size / texel_size * texel_size};
    info.format = require_format(vulkan, datum->format, true,
                                 is_writable ? VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT
                                             : VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT);
    VkBufferView view = VK_NULL_HANDLE;
    CALL(vulkan, CreateBufferView, vulkan->device, &info, NULL, &view);
    return view;
}

static VkImageSubresourceRange whole_image(const Datum *datum) {
    return (VkImageSubresourceRange){datum->format.is_depth ? VK_IMAGE_ASPECT_DEPTH_BIT
                                                            : VK_IMAGE_ASPECT_COLOR_BIT,
                                     0, datum->levels, 0, datum->layers};
}

static uint32_t halved(uint32_t size, uint32_t level) {
    return size >> level ? size >> level : 1;
}

static void describe_levels(const Datum *datum, VkBufferImageCopy regions[MOST_LEVELS]) {
    VkDeviceSize offset = 0;
    for (uint32_t level = 0; level < datum->levels; level++) {
        VkExtent3D extent = {halved(datum->width, level), halved(datum->height, level),
                             halved(datum->depth, level)};
        regions[level] = (VkBufferImageCopy){
            offset, .imageSubresource = {whole_image(datum).aspectMask, level, 0, datum->layers},
            .imageExtent = extent};
        offset += (VkDeviceSize)extent.width * extent.height * extent.depth * datum->layers *
                  datum->format.channels * scalar_size(datum->format.scalar);
    }
}

// Every image stays in the general layout. It allows all the uses that its format does.
static VkImage create_image(Vulkan *vulkan, const Datum *datum, TextureShape shape) {
    static const struct {
        VkFormatFeatureFlags feature;
        VkImageUsageFlags usage;
    } USES[] = {
        {VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT, VK_IMAGE_USAGE_SAMPLED_BIT},
        {VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT, VK_IMAGE_USAGE_STORAGE_BIT},
        {VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT},
        {VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT}};
    const VkPhysicalDeviceLimits *limits = &vulkan->properties.limits;
    uint32_t most = shape == SHAPE_3D ? limits->maxImageDimension3D : limits->maxImageDimension2D;
    require_feature(vulkan,
                    datum->width <= most && datum->height <= most && datum->depth <= most &&
                        datum->layers <= limits->maxImageArrayLayers,
                    "images of this size");
    VkImageCreateInfo info = {VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                              NULL,
                              shape == SHAPE_CUBE ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0,
                              shape == SHAPE_1D   ? VK_IMAGE_TYPE_1D
                              : shape == SHAPE_3D ? VK_IMAGE_TYPE_3D
                                                  : VK_IMAGE_TYPE_2D,
                              vulkan_format(datum->format),
                              {datum->width, datum->height, datum->depth},
                              datum->levels,
                              datum->layers,
                              VK_SAMPLE_COUNT_1_BIT,
                              VK_IMAGE_TILING_OPTIMAL,
                              VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    VkFormatProperties offered;
    vulkan->GetPhysicalDeviceFormatProperties(vulkan->physical, info.format, &offered);
    for (size_t i = 0; i < COUNT_OF(USES); i++)
        info.usage |= offered.optimalTilingFeatures & USES[i].feature ? USES[i].usage : 0;
    VkImageMemoryBarrier barrier = {
        VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER, .dstAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .newLayout = VK_IMAGE_LAYOUT_GENERAL, .subresourceRange = whole_image(datum)};
    VkMemoryRequirements needs;
    CALL(vulkan, CreateImage, vulkan->device, &info, NULL, &barrier.image);
    vulkan->GetImageMemoryRequirements(vulkan->device, barrier.image, &needs);
    CALL(vulkan, BindImageMemory, vulkan->device, barrier.image,
         allocate(vulkan, needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT), 0);
    vulkan->CmdPipelineBarrier(vulkan->commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
                               VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
    return barrier.image;
}

static VkImageView create_view(Vulkan *vulkan, VkImage image, const Datum *datum, TextureShape shape,
                               bool is_arrayed) {
    static const VkImageViewType TYPES[][2] = {
        [SHAPE_1D] = {VK_IMAGE_VIEW_TYPE_1D, VK_IMAGE_VIEW_TYPE_1D_ARRAY},
        [SHAPE_2D] = {VK_IMAGE_VIEW_TYPE_2D, VK_IMAGE_VIEW_TYPE_2D_ARRAY},
        [SHAPE_3D] = {VK_IMAGE_VIEW_TYPE_3D},
        [SHAPE_CUBE] = {VK_IMAGE_VIEW_TYPE_CUBE, VK_IMAGE_VIEW_TYPE_CUBE_ARRAY}};
    VkImageViewCreateInfo info = {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, .image = image,
                                  TYPES[shape][is_arrayed], vulkan_format(datum->format),
                                  .subresourceRange = whole_image(datum)};
    if (!is_arrayed)
        info.subresourceRange.layerCount = shape == SHAPE_CUBE ? 6 : 1;
    VkImageView view = VK_NULL_HANDLE;
    CALL(vulkan, CreateImageView, vulkan->device, &info, NULL, &view);
    return view;
}

VkImageView mirror_image(Vulkan *vulkan, const Datum *datum, TextureShape shape, bool is_arrayed,
                         VkImageUsageFlags usage) {
    require_format(vulkan, datum->format, false,
                   usage == VK_IMAGE_USAGE_SAMPLED_BIT   ? VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT
                   : usage == VK_IMAGE_USAGE_STORAGE_BIT ? VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT
                                                         : VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT);
    Mirror *mirror = map_get(&vulkan->images, datum->bytes);
    if (!mirror) {
        VkBufferImageCopy regions[MOST_LEVELS];
        mirror = new_mirror(vulkan, &vulkan->images, datum->bytes, datum->size,
                            datum->format.channels * sizeof(uint64_t));
        mirror->datum = datum;
        mirror->image = create_image(vulkan, datum, shape);
        describe_levels(datum, regions);
        vulkan->CmdCopyBufferToImage(vulkan->commands, mirror->staging.handle, mirror->image,
                                     VK_IMAGE_LAYOUT_GENERAL, datum->levels, regions);
    }
    mirror->is_result |= usage != VK_IMAGE_USAGE_SAMPLED_BIT;
    return create_view(vulkan, mirror->image, datum, shape, is_arrayed);
}

VkImageView create_depth_buffer(Vulkan *vulkan, uint32_t width, uint32_t height) {
    Datum datum = {.format = {SCALAR_F32, 1, .is_depth = true}, width, height, 1, 1, 1};
    return create_view(vulkan, create_image(vulkan, &datum, SHAPE_2D), &datum, SHAPE_2D, false);
}

void record_memory_barrier(Vulkan *vulkan) {
    VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_MEMORY_WRITE_BIT,
                               VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT |
                                   VK_ACCESS_HOST_READ_BIT};
    vulkan->CmdPipelineBarrier(vulkan->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                               VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                               &barrier, 0, NULL, 0, NULL);
}

void read_results_back(Vulkan *vulkan) {
    vec_each(each, &vulkan->mirrors) {
        const Mirror *mirror = *each;
        VkBufferImageCopy regions[MOST_LEVELS];
        if (mirror->is_result && mirror->image) {
            describe_levels(mirror->datum, regions);
            vulkan->CmdCopyImageToBuffer(vulkan->commands, mirror->image, VK_IMAGE_LAYOUT_GENERAL,
                                         mirror->staging.handle, mirror->datum->levels, regions);
        } else if (mirror->is_result) {
            vulkan->CmdCopyBuffer(vulkan->commands, mirror->buffer.handle, mirror->staging.handle, 1,
                                  &(VkBufferCopy){.size = mirror->buffer.size});
        }
    }
    run_commands(vulkan);
    vec_each(mirror, &vulkan->mirrors)
        if ((*mirror)->is_result)
            memcpy((*mirror)->host, (*mirror)->staging.mapped, (*mirror)->size);
}
