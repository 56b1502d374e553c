// RUN: %pass %s %t -t cpu -T cs_6_0 --saved-after inline_all
// CHECK: @llvm.maxnum.f32({{.*}}, float 0.0
// CHECK-NEXT: @llvm.minnum.f32({{.*}}, float 1.0

RWStructuredBuffer<float> Out;
[numthreads(64, 1, 1)] void main(uint i : SV_DispatchThreadID) {
    Out[i] = saturate(Out[i]);
}
