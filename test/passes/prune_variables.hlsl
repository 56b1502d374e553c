// RUN: %pass %s %t -t dxil -T cs_6_0 -Od -Zi --chained-to track_variables,inline_all
// CHECK: [[DOUBLED:%[0-9]+]] = mul
// CHECK: @kiln.debug_value(i32 1, i32 [[DOUBLED]])
// CHECK: @kiln.debug_value(i32 2, i32 undef)

RWStructuredBuffer<uint> Out, Other;
[numthreads(64, 1, 1)] void main(uint i : SV_DispatchThreadID) {
    uint harmless = i * 2;
    uint costly = 1;
    costly = Other[i];
    Out[i] = i;
}
