// Has the first Vulkan driver compile a compute shader, and prints what it reports, a NAME=VALUE a line.
//
//     driver_statistics MODULE ENTRY [SET BINDING DESCRIPTOR_TYPE COUNT]...
#include <stdio.h>
#include <stdlib.h>
#include <vulkan/vulkan.h>

enum { MOST_WORDS = 1 << 22, SETS = 8, MOST_BINDINGS = 256, MOST_STATISTICS = 64, PUSH_CONSTANT_BYTES = 128 };

static void require(int holds, const char *step) {
    if (!holds) {
        fprintf(stderr, "driver_statistics: could not %s\n", step);
        exit(1);
    }
}

static VkDevice create_device(void) {
    const VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo instance_info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                                .pApplicationInfo = &application};
    VkInstance instance;
    VkPhysicalDevice physical = VK_NULL_HANDLE;
    uint32_t count = 1;
    require(vkCreateInstance(&instance_info, NULL, &instance) == VK_SUCCESS &&
                vkEnumeratePhysicalDevices(instance, &count, &physical) >= VK_SUCCESS && count,
            "find a driver");
    const VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR feature = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR,
        .pipelineExecutableInfo = VK_TRUE};
    const char *const extension = VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME;
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                           .pQueuePriorities = &priority};
    const VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                     &feature,
                                     .queueCreateInfoCount = 1,
                                     .pQueueCreateInfos = &queue,
                                     .enabledExtensionCount = 1,
                                     .ppEnabledExtensionNames = &extension};
    VkDevice device;
    require(vkCreateDevice(physical, &info, NULL, &device) == VK_SUCCESS,
            "open a device that gives statistics");
    return device;
}

static uint32_t number(const char *text) {
    return (uint32_t)strtoul(text, NULL, 10);
}

static VkPipelineLayout create_layout(VkDevice device, char **words, int count) {
    VkDescriptorSetLayout sets[SETS];
    for (uint32_t set = 0; set < SETS; set++) {
        VkDescriptorSetLayoutBinding bindings[MOST_BINDINGS];
        VkDescriptorSetLayoutCreateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                .pBindings = bindings};
        for (char **word = words; word + 4 <= words + count; word += 4) {
            require(number(word[0]) < SETS && info.bindingCount < MOST_BINDINGS, "place a binding");
            if (number(word[0]) == set)
                bindings[info.bindingCount++] =
                    (VkDescriptorSetLayoutBinding){number(word[1]), (VkDescriptorType)number(word[2]),
                                                   number(word[3]), VK_SHADER_STAGE_COMPUTE_BIT};
        }
        require(vkCreateDescriptorSetLayout(device, &info, NULL, &sets[set]) == VK_SUCCESS, "describe a set");
    }
    const VkPushConstantRange constants = {VK_SHADER_STAGE_COMPUTE_BIT, 0, PUSH_CONSTANT_BYTES};
    const VkPipelineLayoutCreateInfo info = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                             .setLayoutCount = SETS, .pSetLayouts = sets,
                                             .pushConstantRangeCount = 1, .pPushConstantRanges = &constants};
    VkPipelineLayout layout;
    require(vkCreatePipelineLayout(device, &info, NULL, &layout) == VK_SUCCESS, "make the layout");
    return layout;
}

static VkShaderModule load_module(VkDevice device, const char *path) {
    static uint32_t words[MOST_WORDS];
    FILE *file = fopen(path, "rb");
    require(file != NULL, "open the module");
    const VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                           .codeSize = fread(words, 1, sizeof words, file), .pCode = words};
    VkShaderModule module = VK_NULL_HANDLE;
    require(fclose(file) == 0 && info.codeSize < sizeof words &&
                vkCreateShaderModule(device, &info, NULL, &module) == VK_SUCCESS,
            "read the module");
    return module;
}

int main(int argc, char **argv) {
    require(argc >= 3, "find a module and an entry point among the arguments");
    VkDevice device = create_device();
    const VkComputePipelineCreateInfo info = {
        VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR,
        .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = load_module(device, argv[1]), .pName = argv[2]},
        .layout = create_layout(device, argv + 3, argc - 3)};
    VkPipelineExecutableInfoKHR executable = {VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR};
    require(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &executable.pipeline) ==
                VK_SUCCESS,
            "compile the module");
    VkPipelineExecutableStatisticKHR statistics[MOST_STATISTICS];
    uint32_t count = MOST_STATISTICS;
    for (uint32_t i = 0; i < count; i++)
        statistics[i] =
            (VkPipelineExecutableStatisticKHR){VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR};
    const PFN_vkGetPipelineExecutableStatisticsKHR get_statistics =
        (PFN_vkGetPipelineExecutableStatisticsKHR)vkGetDeviceProcAddr(device,
                                                                      "vkGetPipelineExecutableStatisticsKHR");
    require(get_statistics(device, &executable, &count, statistics) >= VK_SUCCESS, "get the statistics");
    for (uint32_t i = 0; i < count; i++)
        if (statistics[i].format == VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR)
            printf("%s=%llu\n", statistics[i].name, (unsigned long long)statistics[i].value.u64);
    return 0;
}
