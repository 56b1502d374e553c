// RUN: %pass %s %t -t spirv -T cs_6_5 --saved-after inline_all,optimize,resolve_handles
// CHECK: {{^}}[[ROUND:[0-9]+]]:
// CHECK-NEXT: @kiln.wave_read_first
// CHECK: @kiln.wave_ballot
// CHECK-NEXT: br i1 %{{.*}}, label %{{.*}}, label %[[ROUND]]

RWStructuredBuffer<uint> Out;
[numthreads(64, 1, 1)] void main(uint i : SV_DispatchThreadID) {
    Out[i] = WaveMatch(i / 2).x;
}
