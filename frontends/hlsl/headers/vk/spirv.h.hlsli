// Enumerants of the SPIR-V specification, and pointers into groupshared memory.
#pragma once
namespace vk {

enum Scope {
    ScopeCrossDevice = 0,
    ScopeDevice = 1,
    ScopeWorkgroup = 2,
    ScopeSubgroup = 3,
    ScopeInvocation = 4,
    ScopeQueueFamily = 5,
    ScopeQueueFamilyKHR = 5,
    ScopeShaderCallKHR = 6,
    ScopeMax = 0x7fffffff,
};

enum StorageClass { StorageClassWorkgroup = 4 };

enum MemoryAccessMask {
    MemoryAccessMaskNone = 0,
    MemoryAccessVolatileMask = 1,
    MemoryAccessAlignedMask = 2,
    MemoryAccessNontemporalMask = 4,
    MemoryAccessMakePointerAvailableMask = 8,
    MemoryAccessMakePointerAvailableKHRMask = 8,
    MemoryAccessMakePointerVisibleMask = 0x10,
    MemoryAccessMakePointerVisibleKHRMask = 0x10,
    MemoryAccessNonPrivatePointerMask = 0x20,
    MemoryAccessNonPrivatePointerKHRMask = 0x20,
    MemoryAccessAliasScopeINTELMaskMask = 0x10000,
    MemoryAccessNoAliasINTELMaskMask = 0x20000,
};

enum CooperativeMatrixUse {
    CooperativeMatrixUseMatrixAKHR = 0,
    CooperativeMatrixUseMatrixBKHR = 1,
    CooperativeMatrixUseMatrixAccumulatorKHR = 2,
    CooperativeMatrixUseMax = 0x7fffffff,
};

enum CooperativeMatrixLayout {
    CooperativeMatrixLayoutRowMajorKHR = 0,
    CooperativeMatrixLayoutColumnMajorKHR = 1,
    CooperativeMatrixLayoutRowBlockedInterleavedARM = 4202,
    CooperativeMatrixLayoutColumnBlockedInterleavedARM = 4203,
    CooperativeMatrixLayoutMax = 0x7fffffff,
};

enum CooperativeMatrixOperandsMask {
    CooperativeMatrixOperandsMaskNone = 0,
    CooperativeMatrixOperandsMatrixASignedComponentsKHRMask = 1,
    CooperativeMatrixOperandsMatrixBSignedComponentsKHRMask = 2,
    CooperativeMatrixOperandsMatrixCSignedComponentsKHRMask = 4,
    CooperativeMatrixOperandsMatrixResultSignedComponentsKHRMask = 8,
    CooperativeMatrixOperandsSaturatingAccumulationKHRMask = 0x10,
};

namespace detail {
// OpTypePointer
template <uint Class, typename T> using Pointer = SpirvOpaqueType<32, Literal<integral_constant<uint, Class> >, T>;
}

template <typename T> using WorkgroupSpirvPointer = const detail::Pointer<StorageClassWorkgroup, T>;

// OpCopyObject
template <typename T> [[vk::ext_instruction(83)]] WorkgroupSpirvPointer<T> GetGroupSharedAddress([[vk::ext_reference]] T variable);

}
