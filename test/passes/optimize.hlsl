// RUN: %pass %s %t -t dxil -T cs_6_0 --saved-after inline_all
// CHECK: define void @main()
// CHECK-NOT: br
// CHECK: @kiln.buffer_store({{.*}}, i32 10,

RWStructuredBuffer<uint> Out;
[numthreads(64, 1, 1)] void main(uint i : SV_DispatchThreadID) {
    uint sum = 0;
    [unroll] for (uint k = 1; k <= 4; k++)
        sum += k;
    Out[i] = sum;
}
