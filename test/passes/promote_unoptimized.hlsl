// RUN: %pass %s %t -t dxil -T cs_6_0 -Od --saved-after inline_all,optimize
// CHECK-NOT: alloca
// CHECK: @kiln.buffer_store({{.*}}, i32 7,

RWStructuredBuffer<uint> Out;
[numthreads(64, 1, 1)] void main(uint i : SV_DispatchThreadID) {
    uint kept = 7;
    Out[i] = kept;
}
