// Enables all that the device offers of what Kiln's SPIR-V can use, and names what a module misses.
#include "targets/spirv/enumerants.h"
#include "tools/run/vulkan/context.h"

#include <string.h>

enum { HEADER_WORDS = 5, MOST_FLAGS = 16 };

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

// A module that declares SPV_x needs VK_x, unless `spirv` spells it otherwise.
static const struct {
    const char *name, *spirv;
    uint32_t features; // a structure type, or 0
    size_t offset;     // in Features, or 0 if no code asks about them
} EXTENSIONS[] = {
    {"VK_EXT_robustness2", NULL, TYPE(ROBUSTNESS_2_FEATURES_EXT), offsetof(Features, robustness)},
    {"VK_EXT_mutable_descriptor_type", NULL, TYPE(MUTABLE_DESCRIPTOR_TYPE_FEATURES_EXT),
     offsetof(Features, mutable_descriptors)},
    {"VK_KHR_acceleration_structure", NULL, TYPE(ACCELERATION_STRUCTURE_FEATURES_KHR),
     offsetof(Features, acceleration)},
    {"VK_KHR_deferred_host_operations"},
    {"VK_KHR_ray_query", NULL, TYPE(RAY_QUERY_FEATURES_KHR)},
    {"VK_KHR_ray_tracing_position_fetch", NULL, POSITION_FETCH_FEATURES},
    {"VK_EXT_mesh_shader", NULL, TYPE(MESH_SHADER_FEATURES_EXT)},
    {"VK_EXT_shader_atomic_float", "SPV_EXT_shader_atomic_float_add", TYPE(SHADER_ATOMIC_FLOAT_FEATURES_EXT)},
    {"VK_EXT_shader_image_atomic_int64", "SPV_EXT_shader_image_int64",
     TYPE(SHADER_IMAGE_ATOMIC_INT64_FEATURES_EXT)},
    {"VK_EXT_shader_stencil_export"},
    {"VK_EXT_fragment_shader_interlock", NULL, TYPE(FRAGMENT_SHADER_INTERLOCK_FEATURES_EXT)},
    {"VK_EXT_post_depth_coverage", "SPV_KHR_post_depth_coverage"},
    {"VK_EXT_conservative_rasterization", "SPV_EXT_fragment_fully_covered"},
    {"VK_KHR_fragment_shader_barycentric", NULL, TYPE(FRAGMENT_SHADER_BARYCENTRIC_FEATURES_KHR)},
    {"VK_KHR_fragment_shading_rate", NULL, TYPE(FRAGMENT_SHADING_RATE_FEATURES_KHR)},
    {"VK_KHR_compute_shader_derivatives", NULL, TYPE(COMPUTE_SHADER_DERIVATIVES_FEATURES_NV)},
    {"VK_NV_compute_shader_derivatives", NULL, TYPE(COMPUTE_SHADER_DERIVATIVES_FEATURES_NV)},
    {"VK_KHR_shader_maximal_reconvergence", "SPV_KHR_maximal_reconvergence", RECONVERGENCE_FEATURES},
    {"VK_KHR_shader_quad_control", "SPV_KHR_quad_control", QUAD_CONTROL_FEATURES},
    {"VK_KHR_shader_float_controls2", "SPV_KHR_float_controls2", FLOAT_CONTROLS_2_FEATURES},
    {"VK_KHR_shader_clock", NULL, TYPE(SHADER_CLOCK_FEATURES_KHR)},
};

#define FEATURE(capability, block, name) {SpvCapability##capability, offsetof(Features, block.name), #name}
static const struct {
    SpvCapability capability;
    size_t offset;
    const char *name;
} CAPABILITIES[] = {
    FEATURE(Float16, v12, shaderFloat16),
    FEATURE(Float64, v10.features, shaderFloat64),
    FEATURE(Int8, v12, shaderInt8),
    FEATURE(Int16, v10.features, shaderInt16),
    FEATURE(Int64, v10.features, shaderInt64),
    FEATURE(Int64Atomics, v12, shaderBufferInt64Atomics),
    FEATURE(StorageBuffer16BitAccess, v11, storageBuffer16BitAccess),
    FEATURE(UniformAndStorageBuffer16BitAccess, v11, uniformAndStorageBuffer16BitAccess),
    FEATURE(StoragePushConstant16, v11, storagePushConstant16),
    FEATURE(StorageInputOutput16, v11, storageInputOutput16),
    FEATURE(Geometry, v10.features, geometryShader),
    FEATURE(Tessellation, v10.features, tessellationShader),
    FEATURE(ClipDistance, v10.features, shaderClipDistance),
    FEATURE(CullDistance, v10.features, shaderCullDistance),
    FEATURE(MinLod, v10.features, shaderResourceMinLod),
    FEATURE(SparseResidency, v10.features, shaderResourceResidency),
    FEATURE(SampledCubeArray, v10.features, imageCubeArray),
    FEATURE(ImageGatherExtended, v10.features, shaderImageGatherExtended),
    FEATURE(RuntimeDescriptorArray, v12, runtimeDescriptorArray),
    FEATURE(StorageBufferArrayNonUniformIndexing, v12, shaderStorageBufferArrayNonUniformIndexing),
    FEATURE(SampledImageArrayNonUniformIndexing, v12, shaderSampledImageArrayNonUniformIndexing),
    FEATURE(PhysicalStorageBufferAddresses, v12, bufferDeviceAddress),
};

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

static void require_extension(Vulkan *vulkan, const char *spirv) {
    for (size_t i = 0; i < COUNT_OF(EXTENSIONS); i++) {
        const char *name = EXTENSIONS[i].name;
        if (EXTENSIONS[i].spirv ? strcmp(spirv, EXTENSIONS[i].spirv) != 0
                                : strcmp(spirv + strlen("SPV"), name + strlen("VK")) != 0)
            continue;
        bool is_enabled = false;
        vec_each(enabled, &vulkan->extensions)
            is_enabled |= *enabled == name;
        require_feature(vulkan, is_enabled, name);
    }
}

void require_module_features(Vulkan *vulkan, Bytes code) {
    const uint32_t *word = (const uint32_t *)code.items + HEADER_WORDS;
    for (; (*word & SpvOpCodeMask) == SpvOpCapability; word += *word >> SpvWordCountShift)
        for (size_t i = 0; i < COUNT_OF(CAPABILITIES); i++)
            if (CAPABILITIES[i].capability == word[1])
                require_feature(vulkan,
                                *(const VkBool32 *)((const char *)&vulkan->features + CAPABILITIES[i].offset),
                                CAPABILITIES[i].name);
    for (; (*word & SpvOpCodeMask) == SpvOpExtension; word += *word >> SpvWordCountShift)
        require_extension(vulkan, (const char *)(word + 1));
}
