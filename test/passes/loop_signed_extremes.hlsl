// RUN: %pass %s %t -t glsl -T cs_6_0 --saved-after inline_all,optimize,resolve_handles
// CHECK-NOT: atomicrmw
// CHECK: cmpxchg

groupshared int Most;
RWStructuredBuffer<int> Out;
[numthreads(64, 1, 1)] void main(uint i : SV_GroupIndex) { InterlockedMax(Most, Out[i], Out[i]); }
