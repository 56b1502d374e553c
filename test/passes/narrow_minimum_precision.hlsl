// RUN: %pass %s %t -t dxil -T cs_6_0 --saved-after optimize
// CHECK: fmul {{.*}} half
// CHECK: @llvm.maxnum.f32({{.*}}, float 0x3EB0C6F7A0000000)
// CHECK: mul i16 {{.*}}, 3
// CHECK: sext i16
// CHECK: shl i32

RWStructuredBuffer<min16float> Reals;
RWStructuredBuffer<min16int> Integers;
[numthreads(64, 1, 1)] void main(uint i : SV_DispatchThreadID) {
    Reals[i] = max(Reals[i] * Reals[i + 1], 1e-6);
    Integers[i] = Integers[i] * 3 << Integers[i + 1];
}
