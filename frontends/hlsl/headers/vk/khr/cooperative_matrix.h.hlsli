// Matrices that the invocations of a scope hold and multiply together (SPV_KHR_cooperative_matrix).
// All of them must make each call, with the same arguments. A stride counts elements of the memory's type.
#pragma once
#include <vk/opcode_selector.h>
#include <vk/spirv.h>

// Kiln knows this name: the instruction takes a type, which no attribute can spell.
template <typename Matrix> uint __builtin_spv_CooperativeMatrixLengthKHR();

namespace vk {
namespace detail {

enum {
    OpLoad = 61,
    OpStore,
    OpAccessChain = 65,
    OpMatrixLoad = 4457,
    OpMatrixStore,
    OpMatrixMulAdd,
    StorageClassFunction = 7,
    // Barriers order accesses that are not private. Coherent ones need none.
    Ordered = MemoryAccessNonPrivatePointerMask,
    CoherentRead = Ordered | MemoryAccessMakePointerVisibleMask,
    CoherentWrite = Ordered | MemoryAccessMakePointerAvailableMask,
};

template <typename T, typename Matrix>
[[vk::ext_instruction(OpAccessChain)]] Pointer<StorageClassFunction, T> component([[vk::ext_reference]] Matrix whole, uint index);
template <typename P, typename T> [[vk::ext_instruction(OpStore)]] void store(P pointer, T value);

template <typename Matrix, typename T>
[[vk::ext_instruction(OpMatrixLoad)]] Matrix load_from([[vk::ext_reference]] T first, uint layout, uint stride, [[vk::ext_literal]] uint access);
template <typename Matrix, typename T>
[[vk::ext_instruction(OpMatrixLoad)]] Matrix load_from([[vk::ext_reference]] T first, uint layout, uint stride, [[vk::ext_literal]] uint access, uint scope);
template <typename Matrix, typename P>
[[vk::ext_instruction(OpMatrixLoad)]] Matrix load_through(P first, uint layout, uint stride, [[vk::ext_literal]] uint access, uint scope);

template <typename T, typename Matrix>
[[vk::ext_instruction(OpMatrixStore)]] void store_to([[vk::ext_reference]] T first, Matrix value, uint layout, uint stride, [[vk::ext_literal]] uint access);
template <typename T, typename Matrix>
[[vk::ext_instruction(OpMatrixStore)]] void store_to([[vk::ext_reference]] T first, Matrix value, uint layout, uint stride, [[vk::ext_literal]] uint access, uint scope);
template <typename P, typename Matrix>
[[vk::ext_instruction(OpMatrixStore)]] void store_through(P first, Matrix value, uint layout, uint stride, [[vk::ext_literal]] uint access, uint scope);

template <typename A, typename B, typename Sum>
[[vk::ext_instruction(OpMatrixMulAdd)]] Sum multiply_add(A a, B b, Sum sum, [[vk::ext_literal]] uint operands);

// The operands that say that all four matrices are signed.
template <typename T> static const uint signs = Kind<T>::is_signed_integer ? 0xf : 0;

}

namespace khr {

template <typename T, Scope scope, uint rows, uint columns, CooperativeMatrixUse use> class CooperativeMatrix {
    using SpirvMatrixType [[vk::ext_extension("SPV_KHR_cooperative_matrix"), vk::ext_capability(6022),
                            vk::ext_capability(/* VulkanMemoryModel */ 5345)]] =
        SpirvOpaqueType<detail::OpTypeCooperativeMatrix, T, integral_constant<uint, scope>, integral_constant<uint, rows>,
                        integral_constant<uint, columns>, integral_constant<uint, use> >;
    typedef util::ArithmeticSelector<T> Arithmetic;
    static const bool hasSignedIntegerComponentType = detail::Kind<T>::is_signed_integer;
    SpirvMatrixType _matrix;

    static CooperativeMatrix of(SpirvMatrixType value) {
        CooperativeMatrix made = {value};
        return made;
    }
    static CooperativeMatrix Splat(T value) { return of(detail::apply<detail::OpCompositeConstruct, SpirvMatrixType>(value)); }

    template <typename To> CooperativeMatrix<To, scope, rows, columns, use> cast() {
        typedef CooperativeMatrix<To, scope, rows, columns, use> Result;
        return Result::of(util::ConversionSelector<T, To>::template Convert<typename Result::SpirvMatrixType>(_matrix));
    }

    // For each component.
    CooperativeMatrix negate() { return of(Arithmetic::Negate(_matrix)); }
    CooperativeMatrix operator+(CooperativeMatrix other) { return of(Arithmetic::Add(_matrix, other._matrix)); }
    CooperativeMatrix operator-(CooperativeMatrix other) { return of(Arithmetic::Sub(_matrix, other._matrix)); }
    CooperativeMatrix operator*(CooperativeMatrix other) { return of(Arithmetic::Mul(_matrix, other._matrix)); }
    CooperativeMatrix operator/(CooperativeMatrix other) { return of(Arithmetic::Div(_matrix, other._matrix)); }
    CooperativeMatrix operator*(T factor) { return of(detail::combine<detail::OpMatrixTimesScalar>(_matrix, factor)); }

    // The components that this invocation holds. Which they are is the device's choice.
    static uint GetLength() { return __builtin_spv_CooperativeMatrixLengthKHR<SpirvMatrixType>(); }
    T Get(uint index) {
        SpirvMatrixType copy = _matrix;
        return detail::apply<detail::OpLoad, T>(detail::component<T>(copy, index));
    }
    void Set(T value, uint index) {
        SpirvMatrixType copy = _matrix;
        detail::store(detail::component<T>(copy, index), value);
        _matrix = copy;
    }

    // `access` has bits of MemoryAccessMask.
    template <uint access, CooperativeMatrixLayout layout, typename E>
    static CooperativeMatrix Load(StructuredBuffer<E> data, uint index, uint stride) {
        return of(detail::load_from<SpirvMatrixType>(data[index], layout, stride, access));
    }
    template <uint access, CooperativeMatrixLayout layout, typename E>
    static CooperativeMatrix Load(RWStructuredBuffer<E> data, uint index, uint stride) {
        return of(detail::load_from<SpirvMatrixType>(data[index], layout, stride, access | detail::Ordered));
    }
    template <uint access, CooperativeMatrixLayout layout, typename E>
    static CooperativeMatrix CoherentLoad(globallycoherent RWStructuredBuffer<E> data, uint index, uint stride) {
        return of(detail::load_from<SpirvMatrixType>(data[index], layout, stride, access | detail::CoherentRead, ScopeQueueFamily));
    }
    template <uint access, CooperativeMatrixLayout layout, typename E>
    static CooperativeMatrix Load(WorkgroupSpirvPointer<E> first, uint stride) {
        return of(detail::load_through<SpirvMatrixType>(first, layout, stride, access | detail::CoherentRead, ScopeWorkgroup));
    }

    template <uint access, CooperativeMatrixLayout layout, typename E>
    void Store(RWStructuredBuffer<E> data, uint index, uint stride) {
        detail::store_to(data[index], _matrix, layout, stride, access | detail::Ordered);
    }
    template <uint access, CooperativeMatrixLayout layout, typename E>
    void CoherentStore(globallycoherent RWStructuredBuffer<E> data, uint index, uint stride) {
        detail::store_to(data[index], _matrix, layout, stride, access | detail::CoherentWrite, ScopeQueueFamily);
    }
    template <uint access, CooperativeMatrixLayout layout, typename E> void Store(WorkgroupSpirvPointer<E> first, uint stride) {
        detail::store_through(first, _matrix, layout, stride, access | detail::CoherentWrite, ScopeWorkgroup);
    }

    // The same without such bits.
    template <CooperativeMatrixLayout layout, typename Data> static CooperativeMatrix Load(Data data, uint index, uint stride) {
        return Load<0, layout>(data, index, stride);
    }
    template <CooperativeMatrixLayout layout, typename Data> static CooperativeMatrix CoherentLoad(Data data, uint index, uint stride) {
        return CoherentLoad<0, layout>(data, index, stride);
    }
    template <CooperativeMatrixLayout layout, typename E> static CooperativeMatrix Load(WorkgroupSpirvPointer<E> first, uint stride) {
        return Load<0, layout>(first, stride);
    }
    template <CooperativeMatrixLayout layout, typename Data> void Store(Data data, uint index, uint stride) {
        Store<0, layout>(data, index, stride);
    }
    template <CooperativeMatrixLayout layout, typename Data> void CoherentStore(Data data, uint index, uint stride) {
        CoherentStore<0, layout>(data, index, stride);
    }
    template <CooperativeMatrixLayout layout, typename E> void Store(WorkgroupSpirvPointer<E> first, uint stride) {
        Store<0, layout>(first, stride);
    }
};

template <typename T, Scope scope, uint rows, uint columns>
using CooperativeMatrixA = CooperativeMatrix<T, scope, rows, columns, CooperativeMatrixUseMatrixAKHR>;
template <typename T, Scope scope, uint rows, uint columns>
using CooperativeMatrixB = CooperativeMatrix<T, scope, rows, columns, CooperativeMatrixUseMatrixBKHR>;
template <typename T, Scope scope, uint rows, uint columns>
using CooperativeMatrixAccumulator = CooperativeMatrix<T, scope, rows, columns, CooperativeMatrixUseMatrixAccumulatorKHR>;

// The product of a and b, plus sum.
template <typename T, Scope scope, uint M, uint N, uint K>
CooperativeMatrixAccumulator<T, scope, M, N> cooperativeMatrixMultiplyAdd(CooperativeMatrixA<T, scope, M, K> a, CooperativeMatrixB<T, scope, K, N> b,
                                                                          CooperativeMatrixAccumulator<T, scope, M, N> sum) {
    sum._matrix = detail::multiply_add(a._matrix, b._matrix, sum._matrix, detail::signs<T>);
    return sum;
}

template <typename T, Scope scope, uint M, uint N, uint K>
CooperativeMatrixAccumulator<T, scope, M, N> cooperativeMatrixSaturatingMultiplyAdd(CooperativeMatrixA<T, scope, M, K> a, CooperativeMatrixB<T, scope, K, N> b,
                                                                                    CooperativeMatrixAccumulator<T, scope, M, N> sum) {
    sum._matrix = detail::multiply_add(a._matrix, b._matrix, sum._matrix, detail::signs<T> | CooperativeMatrixOperandsSaturatingAccumulationKHRMask);
    return sum;
}

}
}
