// hlsl::enable_if, as in C++.
#pragma once
#if __HLSL_VERSION >= 2021
namespace hlsl {
template <bool Holds, typename T> struct enable_if {};
template <typename T> struct enable_if<true, T> { typedef T type; };
}
#endif
