// Arithmetic and conversions whose SPIR-V instruction depends on the type of the components.
#pragma once
namespace vk {
namespace detail {

enum {
    OpCompositeConstruct = 80,
    OpCopyObject = 83,
    OpConvertFToU = 109,
    OpConvertFToS,
    OpConvertSToF,
    OpConvertUToF,
    OpUConvert,
    OpSConvert,
    OpFConvert,
    OpBitcast = 124,
    OpSNegate = 126,
    OpFNegate,
    OpIAdd,
    OpFAdd,
    OpISub,
    OpFSub,
    OpIMul,
    OpFMul,
    OpUDiv,
    OpSDiv,
    OpFDiv,
    OpMatrixTimesScalar = 143,
    OpTypeCooperativeMatrix = 4456,
};

template <uint Op, typename Result, typename A> [[vk::ext_instruction(Op)]] Result apply(A a);
template <uint Op, typename A, typename B> [[vk::ext_instruction(Op)]] A combine(A a, B b);

template <typename T> struct Kind {
    static const bool is_float = (T)0.5 != (T)0;
    static const bool is_signed_integer = !is_float && (T)-1 < (T)0;
};

template <uint Bytes, bool IsSigned> struct Integer;
template <> struct Integer<4, true> { typedef int type; };
template <> struct Integer<4, false> { typedef uint type; };
template <> struct Integer<8, true> { typedef int64_t type; };
template <> struct Integer<8, false> { typedef uint64_t type; };
#ifdef __HLSL_ENABLE_16_BIT
template <> struct Integer<2, true> { typedef int16_t type; };
template <> struct Integer<2, false> { typedef uint16_t type; };
#endif

// An integer changes its width with its own sign, and then its sign.
template <typename From, typename To, bool AreIntegers = !Kind<From>::is_float && !Kind<To>::is_float> struct Route {
    typedef To Midway;
    static const uint first = !Kind<From>::is_float          ? (Kind<From>::is_signed_integer ? OpConvertSToF : OpConvertUToF)
                              : !Kind<To>::is_float          ? (Kind<To>::is_signed_integer ? OpConvertFToS : OpConvertFToU)
                              : sizeof(From) != sizeof(To) ? OpFConvert
                                                           : OpCopyObject;
    static const uint second = OpCopyObject;
};
template <typename From, typename To> struct Route<From, To, true> {
    static const bool is_signed = Kind<From>::is_signed_integer;
    typedef typename Integer<sizeof(To), is_signed>::type Midway;
    static const uint first = sizeof(From) == sizeof(To) ? OpCopyObject : is_signed ? OpSConvert : OpUConvert;
    static const uint second = is_signed == Kind<To>::is_signed_integer ? OpCopyObject : OpBitcast;
};

template <typename From, typename To, typename Result> struct Converter {
    template <typename T> static Result convert(T value) { return (Result)value; }
};
template <typename From, typename To, typename Scope, typename Rows, typename Columns, typename Use>
struct Converter<From, To, SpirvOpaqueType<OpTypeCooperativeMatrix, To, Scope, Rows, Columns, Use> > {
    typedef Route<From, To> Steps;
    template <typename T> using Matrix = SpirvOpaqueType<OpTypeCooperativeMatrix, T, Scope, Rows, Columns, Use>;
    static Matrix<To> convert(Matrix<From> value) {
        return apply<Steps::second, Matrix<To> >(apply<Steps::first, Matrix<typename Steps::Midway> >(value));
    }
};

}

namespace util {

template <typename Component> struct ArithmeticSelector {
    static const bool is_float = detail::Kind<Component>::is_float;
    static const uint integer_division = detail::Kind<Component>::is_signed_integer ? detail::OpSDiv : detail::OpUDiv;
    template <typename T> static T Negate(T a) { return detail::apply<is_float ? detail::OpFNegate : detail::OpSNegate, T>(a); }
    template <typename T> static T Add(T a, T b) { return detail::combine<is_float ? detail::OpFAdd : detail::OpIAdd>(a, b); }
    template <typename T> static T Sub(T a, T b) { return detail::combine<is_float ? detail::OpFSub : detail::OpISub>(a, b); }
    template <typename T> static T Mul(T a, T b) { return detail::combine<is_float ? detail::OpFMul : detail::OpIMul>(a, b); }
    template <typename T> static T Div(T a, T b) { return detail::combine<is_float ? (uint)detail::OpFDiv : integer_division>(a, b); }
};

template <typename From, typename To> struct ConversionSelector {
    template <typename Result, typename T> static Result Convert(T value) {
        return detail::Converter<From, To, Result>::convert(value);
    }
};

}
}
