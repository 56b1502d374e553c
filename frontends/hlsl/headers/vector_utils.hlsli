// hlsl::slice<First, Count>(v) and hlsl::slice<Count>(v): some of a vector's components, in a row.
#pragma once
#if __HLSL_VERSION >= 2021
#include <enable_if>
namespace hlsl {
template <int First, int Count, typename T, int N>
typename enable_if<(First + Count <= N), vector<T, Count> >::type slice(vector<T, N> whole) {
    vector<T, Count> part;
    [unroll] for (int i = First; i < First + Count; i++)
        part[i - First] = whole[i];
    return part;
}

template <int Count, typename T, int N> vector<T, Count> slice(vector<T, N> whole) {
    return slice<0, Count>(whole);
}
}
#endif
