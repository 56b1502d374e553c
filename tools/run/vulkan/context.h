// One Vulkan device, opened for one launch. Nothing is destroyed: the process ends with the run.
#pragma once

#define VK_NO_PROTOTYPES
#include "tools/run/scene.h"

#include <setjmp.h>
#include <vulkan/vulkan.h>

// clang-format off
#define EACH_VULKAN_FUNCTION(X) \
    X(EnumeratePhysicalDevices) X(EnumerateDeviceExtensionProperties) X(GetPhysicalDeviceProperties) \
    X(GetPhysicalDeviceProperties2) X(GetPhysicalDeviceFeatures2) X(GetPhysicalDeviceMemoryProperties) \
    X(GetPhysicalDeviceFormatProperties) X(GetPhysicalDeviceQueueFamilyProperties) X(CreateDevice) \
    X(GetDeviceQueue) X(CreateCommandPool) X(AllocateCommandBuffers) X(BeginCommandBuffer) \
    X(EndCommandBuffer) X(QueueSubmit) X(QueueWaitIdle) X(CmdPipelineBarrier) X(AllocateMemory) X(MapMemory) \
    X(CreateBuffer) X(GetBufferMemoryRequirements) X(BindBufferMemory) X(GetBufferDeviceAddress) \
    X(CreateBufferView) X(CreateImage) X(GetImageMemoryRequirements) X(BindImageMemory) X(CreateImageView) \
    X(CmdCopyBuffer) X(CmdCopyBufferToImage) X(CmdCopyImageToBuffer) X(CreateSampler) \
    X(CreateDescriptorSetLayout) X(CreateDescriptorPool) X(AllocateDescriptorSets) X(UpdateDescriptorSets) \
    X(CreatePipelineLayout) X(CreateShaderModule) X(CreateComputePipelines) X(CreateGraphicsPipelines) \
    X(CmdBindPipeline) X(CmdBindDescriptorSets) X(CmdPushConstants) X(CmdDispatch) X(CmdBeginRendering) \
    X(CmdEndRendering) X(CmdBindVertexBuffers) X(CmdDraw) X(CmdDrawMeshTasksEXT) \
    X(GetAccelerationStructureBuildSizesKHR) X(CreateAccelerationStructureKHR) \
    X(CmdBuildAccelerationStructuresKHR) X(GetAccelerationStructureDeviceAddressKHR)
// clang-format on

typedef struct Buffer {
    VkBuffer handle;
    VkDeviceSize size;
    void *mapped; // or NULL
} Buffer;

// A buffer or image on the device, with the buffer through which the host fills and reads it.
typedef struct Mirror {
    void *host;
    size_t size;
    const Datum *datum; // of an image
    Buffer staging, buffer;
    VkImage image;
    bool is_result;
} Mirror;

typedef struct Vulkan {
#define X(name) PFN_vk##name name;
    EACH_VULKAN_FUNCTION(X)
#undef X
    Arena *arena;
    Diagnostics *diagnostics;
    jmp_buf escape;
    VkPhysicalDevice physical;
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceVulkan13Properties properties13;
    VkBaseOutStructure *features; // the chain of those that are enabled
    StringVec extensions;
    VkDevice device;
    VkQueue queue;
    VkCommandBuffer commands;
    Vec(Mirror *) mirrors;
    Map buffers, images; // mirrors by the host's address
    Map structures;      // their addresses, by model
} Vulkan;

// Both report, and leave through `escape` with their LaunchResult.
_Noreturn void give_up(Vulkan *vulkan, LaunchResult result, const char *format, ...) PRINTF_LIKE(3, 4);
void require_feature(Vulkan *vulkan, bool is_present, const char *feature);
void check_call(Vulkan *vulkan, VkResult result, const char *function);
#define CALL(vulkan, function, ...) check_call(vulkan, (vulkan)->function(__VA_ARGS__), "vk" #function)

// Leaves `commands` recording.
void open_device(Vulkan *vulkan, const Launch *launch);
// Runs what is recorded, waits for it, and starts recording again.
void run_commands(Vulkan *vulkan);

// features.c
void choose_features(Vulkan *vulkan, const Launch *launch);
void enable_feature(Vulkan *vulkan, const char *name); // or an extension; before the device is made
bool is_enabled(const Vulkan *vulkan, const char *feature);

// device.c
VkShaderStageFlagBits stage_bit(Stage stage);

// memory.c
Buffer create_buffer(Vulkan *vulkan, VkDeviceSize size, bool is_mapped);
void relocate_addresses(Vulkan *vulkan, const Launch *stage);
VkDeviceAddress buffer_address(Vulkan *vulkan, Buffer buffer);
Buffer mirror_buffer(Vulkan *vulkan, void *host, size_t size, size_t least_size, bool is_result);
VkFormat vulkan_format(TexelFormat format);
VkImageView mirror_image(Vulkan *vulkan, const Datum *datum, TextureShape shape, bool is_arrayed,
                         VkImageUsageFlags usage);
VkBufferView mirror_texel_buffer(Vulkan *vulkan, const Datum *datum, bool is_writable);
VkImageView create_depth_buffer(Vulkan *vulkan, uint32_t width, uint32_t height);
void record_memory_barrier(Vulkan *vulkan);
void read_results_back(Vulkan *vulkan);

// descriptors.c
typedef struct Descriptors {
    VkPipelineLayout layout;
    VkDescriptorSet *sets;
    uint32_t set_count;
    const Datum *push_constants; // or NULL
} Descriptors;

void enable_descriptor_features(Vulkan *vulkan, const Launch *stages);
Descriptors create_descriptors(Vulkan *vulkan, const Launch *stages);
void record_descriptors(Vulkan *vulkan, const Descriptors *descriptors, VkPipelineBindPoint point);

// scenes.c
VkAccelerationStructureKHR build_scene(Vulkan *vulkan, const Scene *scene);

// draw.c
typedef struct Drawing {
    VkPipeline pipeline;
    VkImageView color, depth;
    Buffer vertices;
    bool has_meshes;
} Drawing;

Drawing prepare_drawing(Vulkan *vulkan, const Launch *launch, VkPipelineLayout layout,
                        const VkPipelineShaderStageCreateInfo *stages, uint32_t stage_count);
void record_drawing(Vulkan *vulkan, const Launch *launch, const Drawing *drawing);
