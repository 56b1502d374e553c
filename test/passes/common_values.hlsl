// RUN: %pass %s %t -t spirv -T cs_6_0 --saved-after inline_all
// CHECK: %[[PRODUCT:[0-9]+]] = mul i32
// CHECK-NOT: mul i32
// CHECK: @kiln.buffer_store({{.*}}, i32 %[[PRODUCT]], i32 %[[PRODUCT]])

RWStructuredBuffer<uint> Out;
[numthreads(64, 1, 1)] void main(uint i : SV_DispatchThreadID) {
    Out[i * 5] = i * 5;
}
