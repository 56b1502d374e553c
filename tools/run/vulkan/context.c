#include "tools/run/vulkan/context.h"

#include "support/platform/system.h"

enum { MOST_DEVICES = 16, MOST_QUEUE_FAMILIES = 16 };

void give_up(Vulkan *vulkan, LaunchResult result, const char *format, ...) {
    report_error(vulkan->diagnostics, (Location){0}, "%s", FORMAT_ARGUMENTS(vulkan->arena, format));
    longjmp(vulkan->escape, (int)result);
}

void require_feature(Vulkan *vulkan, bool is_present, const char *feature) {
    if (!is_present)
        give_up(vulkan, LAUNCH_UNAVAILABLE, "the Vulkan device '%s' lacks %s", vulkan->properties.deviceName,
                feature);
}

void check_call(Vulkan *vulkan, VkResult result, const char *function) {
    if (result < 0)
        give_up(vulkan, LAUNCH_FAILED, "%s failed on '%s' with VkResult %d", function,
                vulkan->properties.deviceName, result);
}

static VkInstance open_instance(Vulkan *vulkan) {
    void *loader = open_library(LIBRARY_VULKAN);
    PFN_vkGetInstanceProcAddr find =
        loader ? (PFN_vkGetInstanceProcAddr)library_function(loader, "vkGetInstanceProcAddr") : NULL;
    if (!find)
        give_up(vulkan, LAUNCH_UNAVAILABLE, "no Vulkan loader: %s", library_problem());
    VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .pApplicationName = "kiln",
                                     .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
    VkInstance instance = NULL;
    if (((PFN_vkCreateInstance)find(NULL, "vkCreateInstance"))(&info, NULL, &instance) != VK_SUCCESS)
        give_up(vulkan, LAUNCH_UNAVAILABLE, "no Vulkan device: the loader finds no driver");
#define X(name) vulkan->name = (PFN_vk##name)find(instance, "vk" #name);
    EACH_VULKAN_FUNCTION(X)
#undef X
    return instance;
}

static void choose_device(Vulkan *vulkan, VkInstance instance, const char *wanted) {
    VkPhysicalDevice devices[MOST_DEVICES];
    uint32_t count = MOST_DEVICES;
    Bytes others = {0};
    if (vulkan->EnumeratePhysicalDevices(instance, &count, devices) < 0 || !count)
        give_up(vulkan, LAUNCH_UNAVAILABLE, "no Vulkan device: the drivers offer none");
    for (uint32_t i = 0; i < count; i++) {
        vulkan->physical = devices[i];
        vulkan->GetPhysicalDeviceProperties(devices[i], &vulkan->properties);
        if (is_wanted_device(wanted, vulkan->properties.deviceName, i))
            return;
        bytes_printf(vulkan->arena, &others, "%s%u: %s", i ? "; " : "", i, vulkan->properties.deviceName);
    }
    give_up(vulkan, LAUNCH_UNAVAILABLE, "no Vulkan device matches '%s'; there are %s", wanted, others.items);
}

// One that draws too, if there is one.
static uint32_t choose_queue_family(Vulkan *vulkan) {
    VkQueueFamilyProperties families[MOST_QUEUE_FAMILIES];
    uint32_t count = MOST_QUEUE_FAMILIES, chosen = UNSET;
    vulkan->GetPhysicalDeviceQueueFamilyProperties(vulkan->physical, &count, families);
    while (count--)
        if (families[count].queueFlags & VK_QUEUE_COMPUTE_BIT &&
            (chosen == UNSET || families[count].queueFlags & VK_QUEUE_GRAPHICS_BIT))
            chosen = count;
    require_feature(vulkan, chosen != UNSET, "a compute queue");
    return chosen;
}

static void begin_commands(Vulkan *vulkan) {
    CALL(vulkan, BeginCommandBuffer, vulkan->commands,
         &(VkCommandBufferBeginInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO});
}

void open_device(Vulkan *vulkan, const Launch *launch) {
    choose_device(vulkan, open_instance(vulkan), launch->device_name);
    require_feature(vulkan, vulkan->properties.apiVersion >= VK_API_VERSION_1_3, "Vulkan 1.3");
    choose_features(vulkan, launch);
    VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueFamilyIndex = choose_queue_family(vulkan), 1, &(float){1}};
    VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               vulkan->features,
                               .queueCreateInfoCount = 1,
                               &queue,
                               .enabledExtensionCount = vulkan->extensions.count,
                               vulkan->extensions.items};
    CALL(vulkan, CreateDevice, vulkan->physical, &info, NULL, &vulkan->device);
    vulkan->GetDeviceQueue(vulkan->device, queue.queueFamilyIndex, 0, &vulkan->queue);
    VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, NULL,
                                    VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, queue.queueFamilyIndex};
    VkCommandBufferAllocateInfo commands = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandBufferCount = 1};
    CALL(vulkan, CreateCommandPool, vulkan->device, &pool, NULL, &commands.commandPool);
    CALL(vulkan, AllocateCommandBuffers, vulkan->device, &commands, &vulkan->commands);
    begin_commands(vulkan);
}

void run_commands(Vulkan *vulkan) {
    record_memory_barrier(vulkan);
    CALL(vulkan, EndCommandBuffer, vulkan->commands);
    VkSubmitInfo submission = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, &vulkan->commands};
    CALL(vulkan, QueueSubmit, vulkan->queue, 1, &submission, VK_NULL_HANDLE);
    CALL(vulkan, QueueWaitIdle, vulkan->queue);
    begin_commands(vulkan);
}
