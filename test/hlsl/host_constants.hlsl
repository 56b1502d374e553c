// A folded NaN or zero has one sign, whatever processor and C library Kiln runs on.
// RUN: kiln compile %s -w -T cs_6_0 -t dxil -S | FileCheck %s
RWStructuredBuffer<uint> Out;

[numthreads(1, 1, 1)]
void main() {
    float two = 2;
    // CHECK-COUNT-5: bufferStore.i32({{.*}}, i32 0, i32 -4194304,
    Out[0] = asuint(0.0f / 0.0f);
    Out[1] = asuint(sqrt(-1.0f));
    Out[2] = asuint(acos(2.0f));
    Out[3] = asuint(log10(-1.0f));
    Out[4] = asuint(asin(two));
    // CHECK: bufferStore.i32({{.*}}, i32 5, i32 0, i32 0,
    Out[5] = asuint(min(-0.0f, 0.0f));
    // CHECK: bufferStore.i32({{.*}}, i32 6, i32 0, i32 -2147483648,
    Out[6] = asuint(max(0.0f, -0.0f));
}
