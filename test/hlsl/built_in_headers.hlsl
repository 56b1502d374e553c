// RUN: kiln compile %s -T cs_6_0 -t spirv -S | FileCheck %s
// A header of the same name in a folder of -I comes first.
// RUN: mkdir -p %t/vk && echo '#error mine' > %t/vk/spirv.h
// RUN: %status kiln compile %s -T cs_6_0 -t spirv -S -I %t | FileCheck %s --check-prefix=OWN
// OWN: error: mine
#include "vk/spirv.h"
#include <enable_if>
#include <type_traits>
#include <vector_utils>

template <typename T> typename hlsl::enable_if<hlsl::is_vector<T>::value, uint>::type kind(T) { return 100; }
template <typename T> typename hlsl::enable_if<!hlsl::is_vector<T>::value, uint>::type kind(T) { return 20; }
RWStructuredBuffer<uint> Out;

// CHECK: OpStore {{.*}} %uint_127
[numthreads(1, 1, 1)] void main() {
    Out[0] = kind(float2(0, 0)) + kind(0) + hlsl::is_signed<int>::value + hlsl::slice<1, 2>(uint4(4, 5, 6, 7)).y;
}
