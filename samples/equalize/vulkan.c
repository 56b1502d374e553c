// The port: the same three launches on Vulkan. Layouts, extensions and constants come from the generated
// header.
#include "host.h"

#include <spirv/equalize.h>
#include <spirv/equalize.spv.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

enum { MOST_BINDINGS = 8 };

static_assert(equalize_FEATURE_COUNT == 0, "enable what equalize_FEATURES lists");

#define CHECK(call) ((call) < 0 ? (fprintf(stderr, "%s failed\n", #call), exit(1)) : (void)0)

typedef struct Buffer {
    VkBuffer handle;
    void *mapped;
} Buffer;

typedef struct Kernel {
    const char *name;
    uint32_t push_constant_bytes, binding_count;
    VkDescriptorSetLayoutBinding bindings[MOST_BINDINGS];
} Kernel;

#define KERNEL(name) \
    &(Kernel){equalize_##name##_ENTRY_POINT, \
              equalize_##name##_PUSH_CONSTANT_BYTES, \
              equalize_##name##_SET0_BINDING_COUNT, \
              {equalize_##name##_SET0_BINDINGS}}

static VkPhysicalDevice physical;
static VkDevice device;
static VkShaderModule module;
static VkCommandBuffer commands;

static void open_device(void) {
    VkInstance instance;
    VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_1};
    CHECK(vkCreateInstance(
        &(VkInstanceCreateInfo){VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application},
        NULL, &instance));
    CHECK(vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &physical));
    const char *const extensions[] = {equalize_EXTENSIONS NULL};
    VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                     &(float){1}};
    VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 1, &queue,
                               .enabledExtensionCount = equalize_EXTENSION_COUNT, extensions};
    CHECK(vkCreateDevice(physical, &info, NULL, &device));

    static uint32_t code[sizeof equalize_spirv / sizeof(uint32_t)];
    memcpy(code, equalize_spirv, sizeof code);
    CHECK(vkCreateShaderModule(device,
                               &(VkShaderModuleCreateInfo){VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                                           .codeSize = sizeof code, code},
                               NULL, &module));
    VkCommandBufferAllocateInfo allocation = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                              .commandBufferCount = 1};
    CHECK(vkCreateCommandPool(device, &(VkCommandPoolCreateInfo){VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO},
                              NULL, &allocation.commandPool));
    CHECK(vkAllocateCommandBuffers(device, &allocation, &commands));
    CHECK(vkBeginCommandBuffer(commands,
                               &(VkCommandBufferBeginInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO}));
}

static Buffer zeroed_buffer(size_t size) {
    const VkMemoryPropertyFlags flags =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size,
                               VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
    Buffer buffer;
    VkMemoryRequirements needs;
    VkPhysicalDeviceMemoryProperties offered;
    CHECK(vkCreateBuffer(device, &info, NULL, &buffer.handle));
    vkGetBufferMemoryRequirements(device, buffer.handle, &needs);
    vkGetPhysicalDeviceMemoryProperties(physical, &offered);
    VkMemoryAllocateInfo allocation = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size};
    while (!(needs.memoryTypeBits >> allocation.memoryTypeIndex & 1) ||
           (offered.memoryTypes[allocation.memoryTypeIndex].propertyFlags & flags) != flags)
        allocation.memoryTypeIndex++;
    VkDeviceMemory memory;
    CHECK(vkAllocateMemory(device, &allocation, NULL, &memory));
    CHECK(vkBindBufferMemory(device, buffer.handle, memory, 0));
    CHECK(vkMapMemory(device, memory, 0, size, 0, &buffer.mapped));
    memset(buffer.mapped, 0, size);
    return buffer;
}

// The bindings are in the order of the kernel's pointers.
static VkDescriptorSet create_set(const Kernel *kernel, VkDescriptorSetLayout layout, const Buffer *buffers) {
    VkDescriptorPoolSize sizes[MOST_BINDINGS];
    for (uint32_t i = 0; i < kernel->binding_count; i++)
        sizes[i] = (VkDescriptorPoolSize){kernel->bindings[i].descriptorType, 1};
    VkDescriptorPoolCreateInfo pool = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1,
                                       kernel->binding_count, sizes};
    VkDescriptorSetAllocateInfo allocation = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                              .descriptorSetCount = 1, &layout};
    VkDescriptorSet set;
    CHECK(vkCreateDescriptorPool(device, &pool, NULL, &allocation.descriptorPool));
    CHECK(vkAllocateDescriptorSets(device, &allocation, &set));
    for (uint32_t i = 0; i < kernel->binding_count; i++) {
        VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                      .dstSet = set,
                                      kernel->bindings[i].binding,
                                      .descriptorCount = 1,
                                      kernel->bindings[i].descriptorType,
                                      .pBufferInfo =
                                          &(VkDescriptorBufferInfo){buffers[i].handle, 0, VK_WHOLE_SIZE}};
        vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
    }
    return set;
}

static VkPipeline create_pipeline(const Kernel *kernel, VkPipelineLayout layout) {
    const VkSpecializationMapEntry entries[] = {equalize_SPECIALIZATION_CONSTANTS};
    uint64_t values[] = {equalize_SPECIALIZATION_DEFAULTS};
    for (int i = 0; i < equalize_SPECIALIZATION_CONSTANT_COUNT; i++)
        if (entries[i].constantID == equalize_local_size_x_ID)
            values[i] = GROUP_SIZE;
    VkSpecializationInfo constants = {equalize_SPECIALIZATION_CONSTANT_COUNT, entries, sizeof values, values};
    VkComputePipelineCreateInfo info = {VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .layout = layout};
    info.stage = (VkPipelineShaderStageCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                   .stage = VK_SHADER_STAGE_COMPUTE_BIT, module, kernel->name,
                                                   &constants};
    VkPipeline pipeline;
    CHECK(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    return pipeline;
}

// `arguments` starts with the counts of groups. As in an OpenCL queue, what follows sees the results.
static void launch(const Kernel *kernel, const void *arguments, const Buffer *buffers) {
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkPushConstantRange range = {VK_SHADER_STAGE_COMPUTE_BIT, 0, kernel->push_constant_bytes};
    CHECK(vkCreateDescriptorSetLayout(
        device,
        &(VkDescriptorSetLayoutCreateInfo){VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                           .bindingCount = kernel->binding_count, kernel->bindings},
        NULL, &set_layout));
    CHECK(vkCreatePipelineLayout(device,
                                 &(VkPipelineLayoutCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                                               .setLayoutCount = 1, &set_layout, 1, &range},
                                 NULL, &layout));
    VkDescriptorSet set = create_set(kernel, set_layout, buffers);
    uint32_t groups[3];
    memcpy(groups, arguments, sizeof groups);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, create_pipeline(kernel, layout));
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, NULL);
    vkCmdPushConstants(commands, layout, range.stageFlags, 0, range.size, arguments);
    vkCmdDispatch(commands, groups[0], groups[1], groups[2]);
    VkMemoryBarrier results = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_SHADER_WRITE_BIT,
                               VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT |
                                   VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                         VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &results, 0,
                         NULL, 0, NULL);
}

static void finish(void) {
    VkQueue queue;
    CHECK(vkEndCommandBuffer(commands));
    vkGetDeviceQueue(device, 0, 0, &queue);
    CHECK(vkQueueSubmit(queue, 1,
                        &(VkSubmitInfo){VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, &commands},
                        VK_NULL_HANDLE));
    CHECK(vkQueueWaitIdle(queue));
}

int main(void) {
    open_device();
    Buffer pixels = zeroed_buffer(PIXELS), histogram = zeroed_buffer(LEVELS * sizeof(uint32_t)),
           curve = zeroed_buffer(LEVELS);
    paint(pixels.mapped);
    launch(KERNEL(count), &(equalize_count_Arguments){{PIXELS / 4 / GROUP_SIZE, 1, 1}, 1},
           (Buffer[]){pixels, histogram});
    launch(KERNEL(accumulate),
           &(equalize_accumulate_Arguments){{LEVELS / GROUP_SIZE, 1, 1}, 1, .total = PIXELS},
           (Buffer[]){histogram, curve});
    launch(KERNEL(apply), &(equalize_apply_Arguments){{PIXELS / 4 / GROUP_SIZE, 1, 1}, 1},
           (Buffer[]){pixels, curve});
    finish();
    show(pixels.mapped);
    return 0;
}
