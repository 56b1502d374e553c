// Questions about types, under the names that dxc's header has.
#pragma once
#if __HLSL_VERSION >= 2021
namespace hlsl {
namespace detail {
template <bool Holds> struct Answer { static const bool value = Holds; };
}

template <typename A, typename B> struct is_same : detail::Answer<false> {};
template <typename A> struct is_same<A, A> : detail::Answer<true> {};

template <typename T> struct is_vector : detail::Answer<false> {};
template <typename T, int N> struct is_vector<vector<T, N> > : detail::Answer<true> {};

template <typename T> struct strip_vector_type { typedef T type; };
template <typename T, int N> struct strip_vector_type<vector<T, N> > { typedef T type; };

namespace detail {
template <typename T, typename A, typename B> struct IsEither : Answer<is_same<T, A>::value || is_same<T, B>::value> {};
#ifdef __HLSL_ENABLE_16_BIT
template <typename T> struct IsUnsigned : Answer<IsEither<T, uint, uint64_t>::value || is_same<T, uint16_t>::value> {};
template <typename T> struct IsSignedInteger : Answer<IsEither<T, int, int64_t>::value || is_same<T, int16_t>::value> {};
#else
template <typename T> struct IsUnsigned : IsEither<T, uint, uint64_t> {};
template <typename T> struct IsSignedInteger : IsEither<T, int, int64_t> {};
#endif
template <typename T> struct IsFloat : Answer<IsEither<T, float, double>::value || is_same<T, half>::value> {};
}

template <typename T> struct is_signed : detail::Answer<!detail::IsUnsigned<T>::value> {};
template <typename T>
struct is_arithmetic
    : detail::Answer<detail::IsUnsigned<T>::value || detail::IsSignedInteger<T>::value || detail::IsFloat<T>::value> {};
template <typename T> struct is_arithmetic_vector : is_arithmetic<typename strip_vector_type<T>::type> {};
}
#endif
