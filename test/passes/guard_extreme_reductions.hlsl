// RUN: %pass %s %t -t cpu -T cs_6_0 --saved-after inline_all
// CHECK: call {{.*}}@llvm.maximumnum.f32

RWStructuredBuffer<float> Out;
[numthreads(64, 1, 1)] void main(uint i : SV_DispatchThreadID) {
    float most = 0;
    for (uint k = 0; k < i; k++)
        most = max(most, Out[k]);
    Out[i] = most;
}
