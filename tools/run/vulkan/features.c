// Enables what the modules' reflection lists and no more, so that a gap in that list shows.
#include "targets/spirv/interface/requirements.h"
#include "tools/run/vulkan/context.h"
#include "tools/run/vulkan/feature_table.h"

#include <string.h>

enum { DEVICE_VERSION = 13, LARGEST_STRUCTURE = 1024 };

static VkBaseOutStructure *new_structure(Vulkan *vulkan, uint32_t type) {
    VkBaseOutStructure *structure = arena_alloc(vulkan->arena, LARGEST_STRUCTURE);
    structure->sType = (VkStructureType)type;
    return structure;
}

static uint32_t *word_in(VkBaseOutStructure *structure, const FeaturePlace *place) {
    return (uint32_t *)((char *)structure + place->offset);
}

static uint32_t offered_word(Vulkan *vulkan, const FeaturePlace *place) {
    VkBaseOutStructure *structure = new_structure(vulkan, place->structure);
    if (place->bits)
        vulkan->GetPhysicalDeviceProperties2(
            vulkan->physical,
            &(VkPhysicalDeviceProperties2){VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, structure});
    else if (place->structure == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2)
        vulkan->GetPhysicalDeviceFeatures2(vulkan->physical, (VkPhysicalDeviceFeatures2 *)structure);
    else
        vulkan->GetPhysicalDeviceFeatures2(
            vulkan->physical,
            &(VkPhysicalDeviceFeatures2){VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, structure});
    return *word_in(structure, place);
}

static VkBaseOutStructure *enabled_structure(const Vulkan *vulkan, uint32_t type) {
    VkBaseOutStructure *structure = vulkan->features;
    while (structure && structure->sType != type)
        structure = structure->pNext;
    return structure;
}

static bool enable_extension(Vulkan *vulkan, const char *name) {
    vec_each(enabled, &vulkan->extensions)
        if (strcmp(*enabled, name) == 0)
            return true;
    uint32_t count = 0;
    CALL(vulkan, EnumerateDeviceExtensionProperties, vulkan->physical, NULL, &count, NULL);
    VkExtensionProperties *offered = arena_array(vulkan->arena, VkExtensionProperties, count);
    CALL(vulkan, EnumerateDeviceExtensionProperties, vulkan->physical, NULL, &count, offered);
    for (uint32_t i = 0; i < count; i++)
        if (strcmp(offered[i].extensionName, name) == 0) {
            vec_push(vulkan->arena, &vulkan->extensions, name);
            return true;
        }
    return false;
}

// Returns whether the device has it.
static bool try_feature(Vulkan *vulkan, const char *name) {
    const FeaturePlace *place = find_feature(name);
    if (!place && strncmp(name, "VK_", strlen("VK_")) == 0)
        return enable_extension(vulkan, name);
    if (!place)
        give_up(vulkan, LAUNCH_UNAVAILABLE, "kiln run cannot enable the Vulkan feature %s", name);
    uint32_t offered = offered_word(vulkan, place);
    if (place->bits || !offered)
        return offered & place->bits;
    VkBaseOutStructure *structure = enabled_structure(vulkan, place->structure);
    if (!structure) {
        structure = new_structure(vulkan, place->structure);
        structure->pNext = vulkan->features;
        vulkan->features = structure;
    }
    *word_in(structure, place) = VK_TRUE;
    return true;
}

void enable_feature(Vulkan *vulkan, const char *name) {
    require_feature(vulkan, try_feature(vulkan, name), name);
}

bool is_enabled(const Vulkan *vulkan, const char *feature) {
    const FeaturePlace *place = find_feature(feature);
    VkBaseOutStructure *structure = enabled_structure(vulkan, place->structure);
    return structure && *word_in(structure, place);
}

// What an extension itself depends on, beyond Vulkan 1.3.
static const char *const DEPENDENCIES[][2] = {
    {"VK_KHR_acceleration_structure", "VK_KHR_deferred_host_operations"},
    {"VK_KHR_acceleration_structure", "bufferDeviceAddress"},
    {"VK_EXT_shader_atomic_float2", "VK_EXT_shader_atomic_float"},
    {"VK_EXT_shader_viewport_index_layer", "shaderOutputLayer"},
    {"VK_EXT_shader_viewport_index_layer", "shaderOutputViewportIndex"},
};

static void enable_for_stage(Vulkan *vulkan, const Launch *stage) {
    StringVec names = vulkan_requirements(stage->module, stage->code, DEVICE_VERSION);
    vec_each(name, &names) {
        enable_feature(vulkan, *name);
        for (size_t i = 0; i < COUNT_OF(DEPENDENCIES); i++)
            if (strcmp(DEPENDENCIES[i][0], *name) == 0)
                enable_feature(vulkan, DEPENDENCIES[i][1]);
        if (strcmp(*name, "subgroupSupportedStages") == 0)
            require_feature(vulkan,
                            offered_word(vulkan, find_feature(*name)) & stage_bit(stage->entry->stage),
                            "wave operations in this stage");
    }
}

// The docs ask this of every host of a shader. A kernel has no such rule.
static void enable_direct3d_bounds(Vulkan *vulkan) {
    if (!try_feature(vulkan, "VK_EXT_robustness2") || !try_feature(vulkan, "robustBufferAccess") ||
        !try_feature(vulkan, "robustBufferAccess2") || !try_feature(vulkan, "robustImageAccess2"))
        report_warning(
            vulkan->diagnostics, (Location){0}, "no-robust-access",
            "'%s' lacks robustBufferAccess2 or robustImageAccess2, so accesses out of bounds do not "
            "follow Direct3D's rule",
            vulkan->properties.deviceName);
}

void choose_features(Vulkan *vulkan, const Launch *launch) {
    vulkan->properties13.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES;
    vulkan->GetPhysicalDeviceProperties2(
        vulkan->physical, &(VkPhysicalDeviceProperties2){VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                                         &vulkan->properties13});
    for (const Launch *stage = launch; stage; stage = stage->next_stage)
        enable_for_stage(vulkan, stage);
    if (!launch->entry->arguments.count)
        enable_direct3d_bounds(vulkan);
    if (launch->relocations.count)
        enable_feature(vulkan, "bufferDeviceAddress");
    if (launch->draw)
        enable_feature(vulkan, "dynamicRendering");
    enable_descriptor_features(vulkan, launch);
}
