// Launches an OpenCL C kernel on Vulkan. All that it knows of the kernel comes from the generated headers.
#include <spirv/saxpy.h>
#include <spirv/saxpy.spv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

enum { COUNT = 8, GROUP_SIZE = 4, BUFFERS = 3 };

#define CHECK(call) ((call) < 0 ? (fprintf(stderr, "%s failed\n", #call), exit(1)) : (void)0)

static VkPhysicalDevice physical;
static VkDevice device;

static void open_device(void) {
    VkInstance instance;
    VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_1};
    CHECK(vkCreateInstance(
        &(VkInstanceCreateInfo){VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application},
        NULL, &instance));
    CHECK(vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &physical));
    VkPhysicalDeviceFeatures features = {.robustBufferAccess = VK_TRUE};
#ifdef saxpy_NEEDS_shaderInt64
    features.shaderInt64 = VK_TRUE;
#endif
    VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                     &(float){1}};
    VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 1, &queue,
                               .pEnabledFeatures = &features};
    CHECK(vkCreateDevice(physical, &info, NULL, &device));
}

// Returns the buffer's memory, which starts as a copy of `data`.
static void *bind_buffer(VkDescriptorSet set, const VkDescriptorSetLayoutBinding *binding, const void *data,
                         size_t size) {
    const VkMemoryPropertyFlags flags =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size,
                               VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
    VkDescriptorBufferInfo range = {.range = size};
    VkMemoryRequirements needs;
    VkPhysicalDeviceMemoryProperties offered;
    CHECK(vkCreateBuffer(device, &info, NULL, &range.buffer));
    vkGetBufferMemoryRequirements(device, range.buffer, &needs);
    vkGetPhysicalDeviceMemoryProperties(physical, &offered);
    VkMemoryAllocateInfo allocation = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size};
    while (!(needs.memoryTypeBits >> allocation.memoryTypeIndex & 1) ||
           (offered.memoryTypes[allocation.memoryTypeIndex].propertyFlags & flags) != flags)
        allocation.memoryTypeIndex++;
    VkDeviceMemory memory;
    void *mapped;
    CHECK(vkAllocateMemory(device, &allocation, NULL, &memory));
    CHECK(vkBindBufferMemory(device, range.buffer, memory, 0));
    CHECK(vkMapMemory(device, memory, 0, size, 0, &mapped));
    VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  NULL,
                                  set,
                                  binding->binding,
                                  0,
                                  1,
                                  binding->descriptorType,
                                  .pBufferInfo = &range};
    vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
    return memcpy(mapped, data, size);
}

static VkPipeline create_pipeline(VkPipelineLayout layout) {
    static uint32_t code[sizeof saxpy_spirv / sizeof(uint32_t)];
    memcpy(code, saxpy_spirv, sizeof code);
    VkSpecializationMapEntry width = {saxpy_local_size_x_ID, 0, sizeof(uint32_t)};
    VkSpecializationInfo constants = {1, &width, sizeof(uint32_t), &(uint32_t){GROUP_SIZE}};
    VkComputePipelineCreateInfo info = {VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .layout = layout};
    info.stage = (VkPipelineShaderStageCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                   .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                                   .pName = saxpy_ENTRY_POINT, &constants};
    VkPipeline pipeline;
    CHECK(vkCreateShaderModule(device,
                               &(VkShaderModuleCreateInfo){VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                                           .codeSize = sizeof code, code},
                               NULL, &info.stage.module));
    CHECK(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    return pipeline;
}

static void dispatch(VkDescriptorSetLayout set_layout, VkDescriptorSet set, uint32_t groups) {
    VkPipelineLayout layout;
    VkCommandBufferAllocateInfo allocation = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                              .commandBufferCount = 1};
    VkCommandBuffer commands;
    VkQueue queue;
    CHECK(vkCreatePipelineLayout(device,
                                 &(VkPipelineLayoutCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                                               .setLayoutCount = 1, &set_layout},
                                 NULL, &layout));
    CHECK(vkCreateCommandPool(device, &(VkCommandPoolCreateInfo){VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO},
                              NULL, &allocation.commandPool));
    CHECK(vkAllocateCommandBuffers(device, &allocation, &commands));
    CHECK(vkBeginCommandBuffer(commands,
                               &(VkCommandBufferBeginInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO}));
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, create_pipeline(layout));
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, saxpy_Arguments_SET, 1, &set, 0,
                            NULL);
    vkCmdDispatch(commands, groups, 1, 1);
    VkMemoryBarrier to_host = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_SHADER_WRITE_BIT,
                               VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &to_host, 0, NULL, 0, NULL);
    CHECK(vkEndCommandBuffer(commands));
    vkGetDeviceQueue(device, 0, 0, &queue);
    CHECK(vkQueueSubmit(queue, 1,
                        &(VkSubmitInfo){VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, &commands},
                        VK_NULL_HANDLE));
    CHECK(vkQueueWaitIdle(queue));
}

int main(void) {
    const VkDescriptorSetLayoutBinding bindings[BUFFERS] = {
        {saxpy_Arguments_BINDING, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT},
        {saxpy_x_BINDING, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT},
        {saxpy_y_BINDING, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT},
    };
    const VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1},
                                          {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 2}};
    VkDescriptorSetLayout layout;
    VkDescriptorSetAllocateInfo allocation = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                              .descriptorSetCount = 1, &layout};
    VkDescriptorSet set;
    open_device();
    CHECK(vkCreateDescriptorSetLayout(
        device,
        &(VkDescriptorSetLayoutCreateInfo){VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                           .bindingCount = BUFFERS, bindings},
        NULL, &layout));
    CHECK(vkCreateDescriptorPool(
        device,
        &(VkDescriptorPoolCreateInfo){VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1, 2, sizes},
        NULL, &allocation.descriptorPool));
    CHECK(vkAllocateDescriptorSets(device, &allocation, &set));

    saxpy_Arguments arguments = {
        .group_count = {COUNT / GROUP_SIZE, 1, 1}, .work_dim = 1, .a = 10, .count = COUNT - 1};
    const float values[COUNT] = {1, 2, 3, 4, 5, 6, 7, 8};
    bind_buffer(set, &bindings[0], &arguments, sizeof arguments);
    bind_buffer(set, &bindings[1], values, sizeof values);
    const float *y = bind_buffer(set, &bindings[2], values, sizeof values);
    dispatch(layout, set, arguments.group_count[0]);
    for (int i = 0; i < COUNT; i++)
        printf("%g%c", y[i], i + 1 < COUNT ? ' ' : '\n');
    return 0;
}
