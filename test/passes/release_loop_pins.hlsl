// RUN: %pass %s %t -t spirv -T cs_6_0 --saved-after inline_all,optimize,resolve_handles
// CHECK: define void @main()
// CHECK-NOT: @kiln.loop_pin
// CHECK: @kiln.wave_reduce
// CHECK-NOT: @kiln.loop_pin
// CHECK: {{^}}}

RWStructuredBuffer<uint> Out;
[numthreads(64, 1, 1)] void main(uint i : SV_DispatchThreadID) {
    for (uint k = 0; k < i; k++)
        Out[k] = WaveActiveSum(k);
}
