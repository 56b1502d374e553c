// RUN: %pass %s %t -t spirv -T ps_6_0 --saved-after inline_all,optimize,resolve_handles
// CHECK: @kiln.is_helper_lane
// CHECK: %[[NEUTRAL:[0-9]+]] = select i1 %{{.*}}, i32 1, i32 %
// CHECK-NEXT: @kiln.wave_reduce.i32(i32 %[[NEUTRAL]]

uint main(uint x : X) : SV_Target { return WaveActiveProduct(x); }
