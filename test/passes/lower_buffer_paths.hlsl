// RUN: %pass %s %t -t dxil -T cs_6_0 --saved-after inline_all,resolve_handles
// CHECK: @kiln.raw_store(ptr addrspace(16) %{{.*}}, i32 1, i32 %{{.*}}, i32 12)

struct Pair { float3 first; uint second; };
RWStructuredBuffer<Pair> Out;
[numthreads(64, 1, 1)] void main(uint i : SV_DispatchThreadID) {
    Out[i].second = 1;
}
