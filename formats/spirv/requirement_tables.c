#include "formats/spirv/requirement_tables.h"

#include "formats/spirv/enumerants.h"
#include "support/vec.h"

#include <string.h>

// clang-format off
#define ARRAY_INDEXING(kind) \
    {SpvCapability##kind##ArrayDynamicIndexing, {"shader" #kind "ArrayDynamicIndexing"}}, \
    {SpvCapability##kind##ArrayNonUniformIndexing, {"shader" #kind "ArrayNonUniformIndexing"}}
// clang-format on

// A row names an extension only where the module need not declare one of SPIR-V's that implies it.
static const struct {
    SpvCapability capability;
    Requirement requirement;
} CAPABILITIES[] = {
    {SpvCapabilityGeometry, {"geometryShader"}},
    {SpvCapabilityTessellation, {"tessellationShader"}},
    {SpvCapabilityGeometryPointSize, {"shaderTessellationAndGeometryPointSize"}},
    {SpvCapabilityTessellationPointSize, {"shaderTessellationAndGeometryPointSize"}},
    {SpvCapabilityGeometryStreams, {"geometryStreams", "VK_EXT_transform_feedback"}},
    {SpvCapabilityTransformFeedback, {"transformFeedback", "VK_EXT_transform_feedback"}},
    {SpvCapabilityClipDistance, {"shaderClipDistance"}},
    {SpvCapabilityCullDistance, {"shaderCullDistance"}},
    {SpvCapabilitySampleRateShading, {"sampleRateShading"}},
    {SpvCapabilityInterpolationFunction, {"sampleRateShading"}},
    {SpvCapabilityMultiViewport, {"multiViewport"}},
    {SpvCapabilityShaderLayer, {"shaderOutputLayer"}},
    {SpvCapabilityShaderViewportIndex, {"shaderOutputViewportIndex"}},
    {SpvCapabilityShaderViewportIndexLayerEXT, {NULL, "VK_EXT_shader_viewport_index_layer"}},
    {SpvCapabilityMultiView, {"multiview"}},
    {SpvCapabilityDrawParameters, {"shaderDrawParameters"}},
    {SpvCapabilityDemoteToHelperInvocation, {"shaderDemoteToHelperInvocation"}},
    {SpvCapabilityFragmentBarycentricKHR, {"fragmentShaderBarycentric"}},
    {SpvCapabilityFragmentDensityEXT, {"fragmentDensityMap"}},
    {SpvCapabilityFragmentShaderPixelInterlockEXT, {"fragmentShaderPixelInterlock"}},
    {SpvCapabilityFragmentShaderSampleInterlockEXT, {"fragmentShaderSampleInterlock"}},
    {SpvCapabilityFragmentShaderShadingRateInterlockEXT, {"fragmentShaderShadingRateInterlock"}},
    {SpvCapabilityComputeDerivativeGroupLinearNV, {"computeDerivativeGroupLinear"}},
    {SpvCapabilityComputeDerivativeGroupQuadsNV, {"computeDerivativeGroupQuads"}},
    {SpvCapabilityRayTracingKHR, {"rayTracingPipeline"}},
    {SpvCapabilityRayQueryKHR, {"rayQuery"}},
    {SpvCapabilityRayCullMaskKHR, {"rayTracingMaintenance1"}},

    {SpvCapabilityFloat16, {"shaderFloat16", "VK_KHR_shader_float16_int8", 12}},
    {SpvCapabilityFloat64, {"shaderFloat64"}},
    {SpvCapabilityInt8, {"shaderInt8", "VK_KHR_shader_float16_int8", 12}},
    {SpvCapabilityInt16, {"shaderInt16"}},
    {SpvCapabilityInt64, {"shaderInt64"}},
    {SpvCapabilityDotProduct, {"shaderIntegerDotProduct"}},
    {SpvCapabilityDotProductInputAll, {"shaderIntegerDotProduct"}},
    {SpvCapabilityDotProductInput4x8Bit, {"shaderIntegerDotProduct"}},
    {SpvCapabilityDotProductInput4x8BitPacked, {"shaderIntegerDotProduct"}},

    {SpvCapabilityStorageBuffer16BitAccess, {"storageBuffer16BitAccess"}},
    {SpvCapabilityUniformAndStorageBuffer16BitAccess, {"uniformAndStorageBuffer16BitAccess"}},
    {SpvCapabilityStoragePushConstant16, {"storagePushConstant16"}},
    {SpvCapabilityStorageInputOutput16, {"storageInputOutput16"}},
    {SpvCapabilityStorageBuffer8BitAccess, {"storageBuffer8BitAccess"}},
    {SpvCapabilityUniformAndStorageBuffer8BitAccess, {"uniformAndStorageBuffer8BitAccess"}},
    {SpvCapabilityStoragePushConstant8, {"storagePushConstant8"}},
    {SpvCapabilityPhysicalStorageBufferAddresses, {"bufferDeviceAddress"}},
    {SpvCapabilityVariablePointers, {"variablePointers"}},
    {SpvCapabilityVariablePointersStorageBuffer, {"variablePointersStorageBuffer"}},
    {SpvCapabilityVulkanMemoryModel, {"vulkanMemoryModel"}},
    {SpvCapabilityVulkanMemoryModelDeviceScope, {"vulkanMemoryModelDeviceScope"}},
    {SpvCapabilityWorkgroupMemoryExplicitLayoutKHR, {"workgroupMemoryExplicitLayout"}},
    {SpvCapabilityWorkgroupMemoryExplicitLayout8BitAccessKHR, {"workgroupMemoryExplicitLayout8BitAccess"}},
    {SpvCapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR, {"workgroupMemoryExplicitLayout16BitAccess"}},

    {SpvCapabilityMinLod, {"shaderResourceMinLod"}},
    {SpvCapabilitySparseResidency, {"shaderResourceResidency"}},
    {SpvCapabilitySampledCubeArray, {"imageCubeArray"}},
    {SpvCapabilityImageCubeArray, {"imageCubeArray"}},
    {SpvCapabilityImageGatherExtended, {"shaderImageGatherExtended"}},
    {SpvCapabilityImageMSArray, {"shaderStorageImageMultisample"}},
    {SpvCapabilityStorageImageMultisample, {"shaderStorageImageMultisample"}},
    {SpvCapabilityStorageImageReadWithoutFormat, {"shaderStorageImageReadWithoutFormat"}},
    {SpvCapabilityStorageImageWriteWithoutFormat, {"shaderStorageImageWriteWithoutFormat"}},
    {SpvCapabilityInt64ImageEXT, {"shaderImageInt64Atomics"}},

    {SpvCapabilityRuntimeDescriptorArray, {"runtimeDescriptorArray"}},
    ARRAY_INDEXING(UniformBuffer),
    ARRAY_INDEXING(StorageBuffer),
    ARRAY_INDEXING(SampledImage),
    ARRAY_INDEXING(StorageImage),
    ARRAY_INDEXING(UniformTexelBuffer),
    ARRAY_INDEXING(StorageTexelBuffer),
    ARRAY_INDEXING(InputAttachment),

    {SpvCapabilityGroupNonUniform, {"VK_SUBGROUP_FEATURE_BASIC_BIT"}},
    {SpvCapabilityGroupNonUniformVote, {"VK_SUBGROUP_FEATURE_VOTE_BIT"}},
    {SpvCapabilityGroupNonUniformArithmetic, {"VK_SUBGROUP_FEATURE_ARITHMETIC_BIT"}},
    {SpvCapabilityGroupNonUniformBallot, {"VK_SUBGROUP_FEATURE_BALLOT_BIT"}},
    {SpvCapabilityGroupNonUniformShuffle, {"VK_SUBGROUP_FEATURE_SHUFFLE_BIT"}},
    {SpvCapabilityGroupNonUniformShuffleRelative, {"VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT"}},
    {SpvCapabilityGroupNonUniformClustered, {"VK_SUBGROUP_FEATURE_CLUSTERED_BIT"}},
    {SpvCapabilityGroupNonUniformQuad, {"VK_SUBGROUP_FEATURE_QUAD_BIT"}},
    {SpvCapabilityGroupNonUniformPartitionedNV, {"VK_SUBGROUP_FEATURE_PARTITIONED_BIT_NV"}},

    {SpvCapabilityImageFootprintNV, {"imageFootprint"}},
    {SpvCapabilityRayTracingMotionBlurNV, {"rayTracingMotionBlur"}},
    {SpvCapabilityCooperativeMatrixNV, {"cooperativeMatrix"}},
    {SpvCapabilityShaderSMBuiltinsNV, {"shaderSMBuiltins"}},
    {SpvCapabilityIntegerFunctions2INTEL, {"shaderIntegerFunctions2"}},
    {SpvCapabilityCoreBuiltinsARM, {"shaderCoreBuiltins"}},
};

// Those that need more or less than the Vulkan extension of the same name.
static const struct {
    const char *name;
    Requirement requirement;
} EXTENSIONS[] = {
    {"SPV_KHR_16bit_storage", {NULL, "VK_KHR_16bit_storage", 11}},
    {"SPV_KHR_device_group", {NULL, "VK_KHR_device_group", 11}},
    {"SPV_KHR_multiview", {NULL, "VK_KHR_multiview", 11}},
    {"SPV_KHR_shader_draw_parameters", {NULL, "VK_KHR_shader_draw_parameters", 11}},
    {"SPV_KHR_storage_buffer_storage_class", {NULL, "VK_KHR_storage_buffer_storage_class", 11}},
    {"SPV_KHR_variable_pointers", {NULL, "VK_KHR_variable_pointers", 11}},
    {"SPV_KHR_8bit_storage", {NULL, "VK_KHR_8bit_storage", 12}},
    {"SPV_KHR_float_controls", {NULL, "VK_KHR_shader_float_controls", 12}},
    {"SPV_KHR_physical_storage_buffer", {NULL, "VK_KHR_buffer_device_address", 12}},
    {"SPV_KHR_vulkan_memory_model", {NULL, "VK_KHR_vulkan_memory_model", 12}},
    {"SPV_EXT_descriptor_indexing", {NULL, "VK_EXT_descriptor_indexing", 12}},
    {"SPV_EXT_demote_to_helper_invocation", {NULL, "VK_EXT_shader_demote_to_helper_invocation", 13}},
    {"SPV_KHR_integer_dot_product", {NULL, "VK_KHR_shader_integer_dot_product", 13}},
    {"SPV_KHR_non_semantic_info", {NULL, "VK_KHR_shader_non_semantic_info", 13}},
    {"SPV_KHR_terminate_invocation", {"shaderTerminateInvocation", "VK_KHR_shader_terminate_invocation", 13}},
    {"SPV_AMD_shader_early_and_late_fragment_tests",
     {"shaderEarlyAndLateFragmentTests", "VK_AMD_shader_early_and_late_fragment_tests"}},
    {"SPV_EXT_fragment_fully_covered", {NULL, "VK_EXT_conservative_rasterization"}},
    {"SPV_EXT_fragment_invocation_density", {NULL, "VK_EXT_fragment_density_map"}},
    {"SPV_AMDX_shader_enqueue", {"shaderEnqueue", "VK_AMDX_shader_enqueue"}},
    {"SPV_EXT_physical_storage_buffer", {NULL, "VK_EXT_buffer_device_address"}},
    {"SPV_EXT_shader_atomic_float_add", {NULL, "VK_EXT_shader_atomic_float"}},
    {"SPV_EXT_shader_atomic_float16_add", {NULL, "VK_EXT_shader_atomic_float2"}},
    {"SPV_EXT_shader_atomic_float_min_max", {NULL, "VK_EXT_shader_atomic_float2"}},
    {"SPV_EXT_shader_image_int64", {NULL, "VK_EXT_shader_image_atomic_int64"}},
    {"SPV_INTEL_shader_integer_functions", {NULL, "VK_INTEL_shader_integer_functions2"}},
    {"SPV_KHR_cooperative_matrix", {"cooperativeMatrix", "VK_KHR_cooperative_matrix"}},
    {"SPV_KHR_expect_assume", {"shaderExpectAssume", "VK_KHR_shader_expect_assume"}},
    {"SPV_KHR_float_controls2", {"shaderFloatControls2", "VK_KHR_shader_float_controls2"}},
    {"SPV_KHR_maximal_reconvergence", {"shaderMaximalReconvergence", "VK_KHR_shader_maximal_reconvergence"}},
    {"SPV_KHR_post_depth_coverage", {NULL, "VK_EXT_post_depth_coverage"}},
    {"SPV_KHR_quad_control", {"shaderQuadControl", "VK_KHR_shader_quad_control"}},
    {"SPV_KHR_ray_cull_mask", {NULL, "VK_KHR_ray_tracing_maintenance1"}},
    {"SPV_KHR_ray_tracing", {NULL, "VK_KHR_ray_tracing_pipeline"}},
    {"SPV_KHR_ray_tracing_position_fetch", {"rayTracingPositionFetch", "VK_KHR_ray_tracing_position_fetch"}},
    {"SPV_KHR_shader_ballot", {NULL, "VK_EXT_shader_subgroup_ballot"}},
    {"SPV_KHR_subgroup_rotate", {"shaderSubgroupRotate", "VK_KHR_shader_subgroup_rotate"}},
    {"SPV_KHR_subgroup_uniform_control_flow",
     {"shaderSubgroupUniformControlFlow", "VK_KHR_shader_subgroup_uniform_control_flow"}},
    {"SPV_KHR_subgroup_vote", {NULL, "VK_EXT_shader_subgroup_vote"}},
    {"SPV_NV_shader_invocation_reorder", {NULL, "VK_NV_ray_tracing_invocation_reorder"}},
    {"SPV_NV_shading_rate", {"shadingRateImage", "VK_NV_shading_rate_image"}},
};

Requirement capability_requirement(uint32_t capability) {
    for (size_t i = 0; i < COUNT_OF(CAPABILITIES); i++)
        if (CAPABILITIES[i].capability == capability)
            return CAPABILITIES[i].requirement;
    return (Requirement){0};
}

Requirement extension_requirement(const char *name) {
    for (size_t i = 0; i < COUNT_OF(EXTENSIONS); i++)
        if (strcmp(EXTENSIONS[i].name, name) == 0)
            return EXTENSIONS[i].requirement;
    return (Requirement){0};
}
