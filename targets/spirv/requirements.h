// What a module needs of a Vulkan device beyond the core.
#pragma once

#include "support/vec.h"

// SPIR-V's capability, the version whose structure has the feature, and the feature.
// clang-format off
#define EACH_VULKAN_FEATURE(X) \
    X(Float16, 12, shaderFloat16) \
    X(Float64, 10, shaderFloat64) \
    X(Int8, 12, shaderInt8) \
    X(Int16, 10, shaderInt16) \
    X(Int64, 10, shaderInt64) \
    X(Int64Atomics, 12, shaderBufferInt64Atomics) \
    X(StorageBuffer16BitAccess, 11, storageBuffer16BitAccess) \
    X(UniformAndStorageBuffer16BitAccess, 11, uniformAndStorageBuffer16BitAccess) \
    X(StoragePushConstant16, 11, storagePushConstant16) \
    X(StorageInputOutput16, 11, storageInputOutput16) \
    X(Geometry, 10, geometryShader) \
    X(Tessellation, 10, tessellationShader) \
    X(ClipDistance, 10, shaderClipDistance) \
    X(CullDistance, 10, shaderCullDistance) \
    X(SampleRateShading, 10, sampleRateShading) \
    X(MultiViewport, 10, multiViewport) \
    X(MultiView, 11, multiview) \
    X(DrawParameters, 11, shaderDrawParameters) \
    X(DemoteToHelperInvocation, 13, shaderDemoteToHelperInvocation) \
    X(MinLod, 10, shaderResourceMinLod) \
    X(SparseResidency, 10, shaderResourceResidency) \
    X(SampledCubeArray, 10, imageCubeArray) \
    X(ImageGatherExtended, 10, shaderImageGatherExtended) \
    X(StorageImageMultisample, 10, shaderStorageImageMultisample) \
    X(StorageImageReadWithoutFormat, 10, shaderStorageImageReadWithoutFormat) \
    X(StorageImageWriteWithoutFormat, 10, shaderStorageImageWriteWithoutFormat) \
    X(RuntimeDescriptorArray, 12, runtimeDescriptorArray) \
    X(UniformBufferArrayNonUniformIndexing, 12, shaderUniformBufferArrayNonUniformIndexing) \
    X(StorageBufferArrayNonUniformIndexing, 12, shaderStorageBufferArrayNonUniformIndexing) \
    X(SampledImageArrayNonUniformIndexing, 12, shaderSampledImageArrayNonUniformIndexing) \
    X(StorageImageArrayNonUniformIndexing, 12, shaderStorageImageArrayNonUniformIndexing) \
    X(UniformTexelBufferArrayNonUniformIndexing, 12, shaderUniformTexelBufferArrayNonUniformIndexing) \
    X(StorageTexelBufferArrayNonUniformIndexing, 12, shaderStorageTexelBufferArrayNonUniformIndexing) \
    X(PhysicalStorageBufferAddresses, 12, bufferDeviceAddress)
// clang-format on

// The features above by name, and the device extensions that Vulkan 1.3 did not absorb.
StringVec vulkan_requirements(Arena *arena, const uint32_t *module);
