// RUN: %pass %s %t -t dxil -T cs_6_0 --saved-after inline_all,optimize,resolve_handles
// CHECK: addrspace(3) global [128 x float]
// CHECK: getelementptr {{.*}}[128 x float], ptr addrspace(3) @Pairs{{.*}}, i32 0, i32

RWStructuredBuffer<float> Out;
groupshared float2 Pairs[64];
[numthreads(64, 1, 1)] void main(uint i : SV_DispatchThreadID) {
    Pairs[i].y = 1;
    Out[i] = Pairs[63 - i].x;
}
