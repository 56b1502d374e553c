// Enables all that the device offers of what Kiln's SPIR-V can use, and names what a module misses.
#include "targets/spirv/requirements.h"
#include "tools/run/vulkan/context.h"

#include <string.h>

enum { MOST_FLAGS = 16 };

// The layout of every structure of features.
typedef struct FeatureBlock {
    VkStructureType type;
    void *next;
    VkBool32 flags[MOST_FLAGS];
} FeatureBlock;

// The structure types that are later than Debian 12's headers.
enum {
    QUAD_CONTROL_FEATURES = 1000235000,
    RECONVERGENCE_FEATURES = 1000434000,
    POSITION_FETCH_FEATURES = 1000481000,
    FLOAT_CONTROLS_2_FEATURES = 1000528000
};

#define TYPE(name) VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##name

static const struct {
    const char *name;
    uint32_t features; // a structure type, or 0
    size_t offset;     // in Features, or 0 if no code asks about them
} EXTENSIONS[] = {
    {"VK_EXT_robustness2", TYPE(ROBUSTNESS_2_FEATURES_EXT), offsetof(Features, robustness)},
    {"VK_EXT_mutable_descriptor_type", TYPE(MUTABLE_DESCRIPTOR_TYPE_FEATURES_EXT),
     offsetof(Features, mutable_descriptors)},
    {"VK_KHR_acceleration_structure", TYPE(ACCELERATION_STRUCTURE_FEATURES_KHR),
     offsetof(Features, acceleration)},
    {"VK_KHR_deferred_host_operations"},
    {"VK_KHR_ray_query", TYPE(RAY_QUERY_FEATURES_KHR)},
    {"VK_KHR_ray_tracing_position_fetch", POSITION_FETCH_FEATURES},
    {"VK_EXT_mesh_shader", TYPE(MESH_SHADER_FEATURES_EXT)},
    {"VK_EXT_shader_atomic_float", TYPE(SHADER_ATOMIC_FLOAT_FEATURES_EXT)},
    {"VK_EXT_shader_image_atomic_int64", TYPE(SHADER_IMAGE_ATOMIC_INT64_FEATURES_EXT)},
    {"VK_EXT_shader_stencil_export"},
    {"VK_EXT_fragment_shader_interlock", TYPE(FRAGMENT_SHADER_INTERLOCK_FEATURES_EXT)},
    {"VK_EXT_post_depth_coverage"},
    {"VK_EXT_conservative_rasterization"},
    {"VK_KHR_fragment_shader_barycentric", TYPE(FRAGMENT_SHADER_BARYCENTRIC_FEATURES_KHR)},
    {"VK_KHR_fragment_shading_rate", TYPE(FRAGMENT_SHADING_RATE_FEATURES_KHR)},
    {"VK_KHR_compute_shader_derivatives", TYPE(COMPUTE_SHADER_DERIVATIVES_FEATURES_NV)},
    {"VK_NV_compute_shader_derivatives", TYPE(COMPUTE_SHADER_DERIVATIVES_FEATURES_NV)},
    {"VK_KHR_shader_maximal_reconvergence", RECONVERGENCE_FEATURES},
    {"VK_KHR_shader_quad_control", QUAD_CONTROL_FEATURES},
    {"VK_KHR_shader_float_controls2", FLOAT_CONTROLS_2_FEATURES},
    {"VK_KHR_shader_clock", TYPE(SHADER_CLOCK_FEATURES_KHR)},
};

#define IN_10(name) offsetof(Features, v10.features.name)
#define IN_11(name) offsetof(Features, v11.name)
#define IN_12(name) offsetof(Features, v12.name)
#define IN_13(name) offsetof(Features, v13.name)
#define X(capability, version, name) {#name, IN_##version(name)},
static const struct {
    const char *name;
    size_t offset;
} CORE_FEATURES[] = {EACH_VULKAN_FEATURE(X)};
#undef X

static void chain(Features *features, void *structure, uint32_t type) {
    for (const FeatureBlock *block = features->v10.pNext; block; block = block->next)
        if (block->type == type)
            return;
    FeatureBlock *block = structure;
    block->type = type;
    block->next = features->v10.pNext;
    features->v10.pNext = block;
}

void query_features(Vulkan *vulkan) {
    Features *features = &vulkan->features;
    features->v10.sType = TYPE(FEATURES_2);
    chain(features, &features->v11, TYPE(VULKAN_1_1_FEATURES));
    chain(features, &features->v12, TYPE(VULKAN_1_2_FEATURES));
    chain(features, &features->v13, TYPE(VULKAN_1_3_FEATURES));
    uint32_t count = 0;
    CALL(vulkan, EnumerateDeviceExtensionProperties, vulkan->physical, NULL, &count, NULL);
    VkExtensionProperties *offered = arena_array(vulkan->arena, VkExtensionProperties, count);
    CALL(vulkan, EnumerateDeviceExtensionProperties, vulkan->physical, NULL, &count, offered);
    for (size_t i = 0; i < COUNT_OF(EXTENSIONS); i++) {
        for (uint32_t j = 0; j < count; j++) {
            if (strcmp(EXTENSIONS[i].name, offered[j].extensionName) != 0)
                continue;
            vec_push(vulkan->arena, &vulkan->extensions, EXTENSIONS[i].name);
            if (EXTENSIONS[i].features)
                chain(features,
                      EXTENSIONS[i].offset ? (void *)((char *)features + EXTENSIONS[i].offset)
                                           : arena_new(vulkan->arena, FeatureBlock),
                      EXTENSIONS[i].features);
        }
    }
    vulkan->GetPhysicalDeviceFeatures2(vulkan->physical, &features->v10);
    vulkan->properties13.sType = TYPE(VULKAN_1_3_PROPERTIES);
    vulkan->GetPhysicalDeviceProperties2(
        vulkan->physical, &(VkPhysicalDeviceProperties2){TYPE(PROPERTIES_2), &vulkan->properties13});
    if (!features->robustness.robustBufferAccess2)
        report_warning(
            vulkan->diagnostics, (Location){0}, "no-robust-access",
            "'%s' lacks robustBufferAccess2, so accesses out of bounds do not follow Direct3D's rule",
            vulkan->properties.deviceName);
}

void require_module_features(Vulkan *vulkan, const Module *module) {
    vec_each(name, &module->required_features) {
        bool is_present = false;
        for (size_t i = 0; i < COUNT_OF(CORE_FEATURES); i++)
            if (strcmp(CORE_FEATURES[i].name, *name) == 0)
                is_present = *(const VkBool32 *)((const char *)&vulkan->features + CORE_FEATURES[i].offset);
        vec_each(extension, &vulkan->extensions)
            is_present |= strcmp(*extension, *name) == 0;
        require_feature(vulkan, is_present, *name);
    }
}
