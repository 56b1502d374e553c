#include "tools/run/vulkan/feature_table.h"

#include "support/vec.h"

#include <string.h>
#include <vulkan/vulkan.h>

// The structure types that are later than Debian 12's headers.
enum {
    QUAD_CONTROL_FEATURES = 1000235000,
    COOPERATIVE_MATRIX_FEATURES = 1000506000,
    DERIVATIVES_PROPERTIES = 1000511000,
    RECONVERGENCE_FEATURES = 1000434000,
    POSITION_FETCH_FEATURES = 1000481000,
    FLOAT_CONTROLS_2_FEATURES = 1000528000
};

// clang-format off
#define TYPE(name) VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##name
#define FEATURE(type, Struct, name) {#name, TYPE(type), offsetof(VkPhysicalDevice##Struct, name)}
#define FIRST_IN(type, name) {#name, type, sizeof(VkBaseOutStructure)}
#define IN_10(name) {#name, TYPE(FEATURES_2), offsetof(VkPhysicalDeviceFeatures2, features.name)}
#define IN_11(name) FEATURE(VULKAN_1_1_FEATURES, Vulkan11Features, name)
#define IN_12(name) FEATURE(VULKAN_1_2_FEATURES, Vulkan12Features, name)
#define IN_13(name) FEATURE(VULKAN_1_3_FEATURES, Vulkan13Features, name)
#define ROBUSTNESS(name) FEATURE(ROBUSTNESS_2_FEATURES_EXT, Robustness2FeaturesEXT, name)
#define MESH(name) FEATURE(MESH_SHADER_FEATURES_EXT, MeshShaderFeaturesEXT, name)
#define FLOAT_ATOMICS(name) FEATURE(SHADER_ATOMIC_FLOAT_FEATURES_EXT, ShaderAtomicFloatFeaturesEXT, name)
#define FLOAT_ATOMICS_2(name) FEATURE(SHADER_ATOMIC_FLOAT_2_FEATURES_EXT, ShaderAtomicFloat2FeaturesEXT, name)
#define INTERLOCK(name) FEATURE(FRAGMENT_SHADER_INTERLOCK_FEATURES_EXT, FragmentShaderInterlockFeaturesEXT, name)
#define SHADING_RATE(name) FEATURE(FRAGMENT_SHADING_RATE_FEATURES_KHR, FragmentShadingRateFeaturesKHR, name)
#define DERIVATIVES(name) FEATURE(COMPUTE_SHADER_DERIVATIVES_FEATURES_NV, ComputeShaderDerivativesFeaturesNV, name)
#define CLOCK(name) FEATURE(SHADER_CLOCK_FEATURES_KHR, ShaderClockFeaturesKHR, name)
#define STREAMS(name) FEATURE(TRANSFORM_FEEDBACK_FEATURES_EXT, TransformFeedbackFeaturesEXT, name)

#define PROPERTY(minor, name, member, bits) \
    {name, TYPE(VULKAN_1_##minor##_PROPERTIES), offsetof(VkPhysicalDeviceVulkan1##minor##Properties, member), bits}
#define SUBGROUP(kind) \
    PROPERTY(1, "VK_SUBGROUP_FEATURE_" #kind "_BIT", subgroupSupportedOperations, VK_SUBGROUP_FEATURE_##kind##_BIT)
#define FLOAT_CONTROL(name) \
    PROPERTY(2, #name "16", name##16, VK_TRUE), PROPERTY(2, #name "32", name##32, VK_TRUE), \
    PROPERTY(2, #name "64", name##64, VK_TRUE)

static const FeaturePlace PLACES[] = {
    IN_10(robustBufferAccess), IN_10(geometryShader), IN_10(tessellationShader),
    IN_10(shaderTessellationAndGeometryPointSize), IN_10(shaderClipDistance), IN_10(shaderCullDistance),
    IN_10(sampleRateShading), IN_10(multiViewport), IN_10(fragmentStoresAndAtomics),
    IN_10(vertexPipelineStoresAndAtomics), IN_10(shaderFloat64), IN_10(shaderInt16), IN_10(shaderInt64),
    IN_10(shaderResourceMinLod), IN_10(shaderResourceResidency), IN_10(imageCubeArray),
    IN_10(shaderImageGatherExtended), IN_10(shaderStorageImageMultisample),
    IN_10(shaderStorageImageReadWithoutFormat), IN_10(shaderStorageImageWriteWithoutFormat),
    IN_10(shaderUniformBufferArrayDynamicIndexing), IN_10(shaderStorageBufferArrayDynamicIndexing),
    IN_10(shaderSampledImageArrayDynamicIndexing), IN_10(shaderStorageImageArrayDynamicIndexing),
    IN_11(storageBuffer16BitAccess), IN_11(uniformAndStorageBuffer16BitAccess),
    IN_11(storagePushConstant16), IN_11(storageInputOutput16), IN_11(multiview),
    IN_11(multiviewGeometryShader), IN_11(multiviewTessellationShader), IN_11(shaderDrawParameters),
    IN_11(variablePointers), IN_11(variablePointersStorageBuffer),
    IN_12(shaderFloat16), IN_12(shaderInt8), IN_12(shaderBufferInt64Atomics),
    IN_12(shaderSharedInt64Atomics), IN_12(storageBuffer8BitAccess),
    IN_12(uniformAndStorageBuffer8BitAccess), IN_12(storagePushConstant8), IN_12(scalarBlockLayout),
    IN_12(bufferDeviceAddress), IN_12(vulkanMemoryModel), IN_12(vulkanMemoryModelDeviceScope),
    IN_12(shaderOutputLayer), IN_12(shaderOutputViewportIndex), IN_12(shaderSubgroupExtendedTypes),
    IN_12(samplerMirrorClampToEdge), IN_12(descriptorBindingPartiallyBound), IN_12(runtimeDescriptorArray),
    IN_12(shaderUniformTexelBufferArrayDynamicIndexing),
    IN_12(shaderStorageTexelBufferArrayDynamicIndexing), IN_12(shaderInputAttachmentArrayDynamicIndexing),
    IN_12(shaderUniformBufferArrayNonUniformIndexing), IN_12(shaderStorageBufferArrayNonUniformIndexing),
    IN_12(shaderSampledImageArrayNonUniformIndexing), IN_12(shaderStorageImageArrayNonUniformIndexing),
    IN_12(shaderUniformTexelBufferArrayNonUniformIndexing),
    IN_12(shaderStorageTexelBufferArrayNonUniformIndexing),
    IN_12(shaderInputAttachmentArrayNonUniformIndexing),
    IN_13(dynamicRendering), IN_13(maintenance4), IN_13(subgroupSizeControl),
    IN_13(shaderDemoteToHelperInvocation), IN_13(shaderTerminateInvocation), IN_13(shaderIntegerDotProduct),

    ROBUSTNESS(robustBufferAccess2), ROBUSTNESS(robustImageAccess2),
    MESH(meshShader), MESH(taskShader), MESH(multiviewMeshShader),
    MESH(primitiveFragmentShadingRateMeshShader),
    FLOAT_ATOMICS(shaderBufferFloat32Atomics), FLOAT_ATOMICS(shaderBufferFloat32AtomicAdd),
    FLOAT_ATOMICS(shaderBufferFloat64Atomics), FLOAT_ATOMICS(shaderBufferFloat64AtomicAdd),
    FLOAT_ATOMICS(shaderSharedFloat32Atomics), FLOAT_ATOMICS(shaderSharedFloat32AtomicAdd),
    FLOAT_ATOMICS(shaderSharedFloat64Atomics), FLOAT_ATOMICS(shaderSharedFloat64AtomicAdd),
    FLOAT_ATOMICS(shaderImageFloat32Atomics), FLOAT_ATOMICS(shaderImageFloat32AtomicAdd),
    FLOAT_ATOMICS_2(shaderBufferFloat32AtomicMinMax), FLOAT_ATOMICS_2(shaderSharedFloat32AtomicMinMax),
    FLOAT_ATOMICS_2(shaderImageFloat32AtomicMinMax),
    INTERLOCK(fragmentShaderPixelInterlock), INTERLOCK(fragmentShaderSampleInterlock),
    SHADING_RATE(pipelineFragmentShadingRate), SHADING_RATE(primitiveFragmentShadingRate),
    DERIVATIVES(computeDerivativeGroupLinear), DERIVATIVES(computeDerivativeGroupQuads),
    CLOCK(shaderDeviceClock), CLOCK(shaderSubgroupClock),
    STREAMS(transformFeedback), STREAMS(geometryStreams),
    FIRST_IN(TYPE(MUTABLE_DESCRIPTOR_TYPE_FEATURES_EXT), mutableDescriptorType),
    FIRST_IN(TYPE(ACCELERATION_STRUCTURE_FEATURES_KHR), accelerationStructure),
    FIRST_IN(TYPE(RAY_QUERY_FEATURES_KHR), rayQuery),
    FIRST_IN(TYPE(SHADER_IMAGE_ATOMIC_INT64_FEATURES_EXT), shaderImageInt64Atomics),
    FIRST_IN(TYPE(FRAGMENT_SHADER_BARYCENTRIC_FEATURES_KHR), fragmentShaderBarycentric),
    FIRST_IN(TYPE(SHADER_EARLY_AND_LATE_FRAGMENT_TESTS_FEATURES_AMD), shaderEarlyAndLateFragmentTests),
    FIRST_IN(TYPE(SHADER_SUBGROUP_UNIFORM_CONTROL_FLOW_FEATURES_KHR), shaderSubgroupUniformControlFlow),
    FIRST_IN(POSITION_FETCH_FEATURES, rayTracingPositionFetch),
    FIRST_IN(RECONVERGENCE_FEATURES, shaderMaximalReconvergence),
    FIRST_IN(COOPERATIVE_MATRIX_FEATURES, cooperativeMatrix),
    FIRST_IN(QUAD_CONTROL_FEATURES, shaderQuadControl),
    FIRST_IN(FLOAT_CONTROLS_2_FEATURES, shaderFloatControls2),

    SUBGROUP(BASIC), SUBGROUP(VOTE), SUBGROUP(ARITHMETIC), SUBGROUP(BALLOT), SUBGROUP(SHUFFLE),
    SUBGROUP(SHUFFLE_RELATIVE), SUBGROUP(CLUSTERED), SUBGROUP(QUAD),
    PROPERTY(1, "subgroupSupportedStages", subgroupSupportedStages, VK_SHADER_STAGE_ALL),
    PROPERTY(1, "subgroupQuadOperationsInAllStages", subgroupQuadOperationsInAllStages, VK_TRUE),
    FLOAT_CONTROL(shaderDenormPreserveFloat), FLOAT_CONTROL(shaderDenormFlushToZeroFloat),
    FLOAT_CONTROL(shaderSignedZeroInfNanPreserveFloat), FLOAT_CONTROL(shaderRoundingModeRTEFloat),
    FLOAT_CONTROL(shaderRoundingModeRTZFloat),
    {"meshAndTaskShaderDerivatives", DERIVATIVES_PROPERTIES, sizeof(VkBaseOutStructure), VK_TRUE},
};
// clang-format on

const FeaturePlace *find_feature(const char *name) {
    for (size_t i = 0; i < COUNT_OF(PLACES); i++)
        if (strcmp(PLACES[i].name, name) == 0)
            return &PLACES[i];
    return NULL;
}
