// The capabilities that the reader has. A module that declares another is refused before it is validated.
#include "frontends/spirv/reader.h"

#include "formats/spirv/disassemble.h"

#include <string.h>

#define C(name) SpvCapability##name
// clang-format off
static const uint32_t KNOWN[] = {
    C(Matrix), C(Shader), C(Geometry), C(Tessellation), C(Float16), C(Float64), C(Int64), C(Int64Atomics), C(Int16),
    C(TessellationPointSize), C(GeometryPointSize), C(ImageGatherExtended), C(StorageImageMultisample),
    C(UniformBufferArrayDynamicIndexing), C(SampledImageArrayDynamicIndexing), C(StorageBufferArrayDynamicIndexing),
    C(StorageImageArrayDynamicIndexing), C(ClipDistance), C(CullDistance), C(ImageCubeArray), C(SampleRateShading),
    C(InputAttachment), C(SparseResidency), C(MinLod), C(Sampled1D), C(Image1D), C(SampledCubeArray),
    C(SampledBuffer), C(ImageBuffer), C(ImageMSArray), C(StorageImageExtendedFormats), C(ImageQuery),
    C(DerivativeControl), C(InterpolationFunction), C(GeometryStreams), C(StorageImageReadWithoutFormat),
    C(StorageImageWriteWithoutFormat), C(MultiViewport), C(GroupNonUniform), C(GroupNonUniformVote),
    C(GroupNonUniformArithmetic), C(GroupNonUniformBallot), C(GroupNonUniformShuffle),
    C(GroupNonUniformShuffleRelative), C(GroupNonUniformClustered), C(GroupNonUniformQuad),
    C(GroupNonUniformPartitionedNV), C(ShaderLayer), C(ShaderViewportIndex), C(ShaderViewportIndexLayerEXT),
    C(FragmentShadingRateKHR), C(DrawParameters), C(StorageBuffer16BitAccess),
    C(UniformAndStorageBuffer16BitAccess), C(StoragePushConstant16), C(StorageInputOutput16), C(MultiView),
    C(SampleMaskPostDepthCoverage), C(DenormPreserve), C(DenormFlushToZero), C(SignedZeroInfNanPreserve),
    C(RoundingModeRTE), C(RayQueryKHR), C(RayTraversalPrimitiveCullingKHR), C(RayTracingKHR), C(StencilExportEXT),
    C(Int64ImageEXT), C(FragmentFullyCoveredEXT), C(MeshShadingEXT), C(FragmentBarycentricKHR),
    C(ComputeDerivativeGroupQuadsNV), C(ComputeDerivativeGroupLinearNV), C(ShaderNonUniform),
    C(RuntimeDescriptorArray), C(InputAttachmentArrayDynamicIndexing), C(UniformTexelBufferArrayDynamicIndexing),
    C(StorageTexelBufferArrayDynamicIndexing), C(UniformBufferArrayNonUniformIndexing),
    C(SampledImageArrayNonUniformIndexing), C(StorageBufferArrayNonUniformIndexing),
    C(StorageImageArrayNonUniformIndexing), C(InputAttachmentArrayNonUniformIndexing),
    C(UniformTexelBufferArrayNonUniformIndexing), C(StorageTexelBufferArrayNonUniformIndexing),
    C(VulkanMemoryModel), C(VulkanMemoryModelDeviceScope), C(DemoteToHelperInvocation), C(DotProduct),
    C(DotProductInputAll), C(DotProductInput4x8BitPacked), LATER_CAPABILITY_FLOAT_CONTROLS_2,
    LATER_CAPABILITY_QUAD_CONTROL,
};
// clang-format on

// The disassembler has the names, as far as it knows them.
static const char *capability_name(Reader *r, uint32_t capability) {
    static const char MARK[] = "OpCapability ";
    const uint32_t words[] = {SpvMagicNumber, 0x10600, 0, 1, 0, spirv_first_word(SpvOpCapability, 2),
                              capability};
    const char *text = spirv_disassemble(r->arena, words, sizeof words),
               *name = text ? strstr(text, MARK) : NULL;
    return name ? arena_strndup(r->arena, name + strlen(MARK), strcspn(name + strlen(MARK), "\n"))
                : arena_printf(r->arena, "%u", capability);
}

void check_capabilities(Reader *r) {
    for (r->at = r->words + HEADER_WORDS; r->at < r->end; r->at += word_count(r)) {
        if (opcode(r) != SpvOpCapability)
            continue;
        uint32_t capability = word(r, 1);
        size_t found = 0;
        while (found < COUNT_OF(KNOWN) && KNOWN[found] != capability)
            found++;
        if (capability == SpvCapabilityKernel || capability == SpvCapabilityAddresses)
            refuse_module(r, "this is SPIR-V for OpenCL; Kiln reads Vulkan's");
        if (found == COUNT_OF(KNOWN))
            refuse_module(r, "the SPIR-V capability %s is not supported", capability_name(r, capability));
        r->has_waves |= (capability >= C(GroupNonUniform) && capability <= C(GroupNonUniformQuad)) ||
                        capability == C(GroupNonUniformPartitionedNV);
        r->is_all_coherent |= capability == C(VulkanMemoryModel);
    }
}
