// RUN: %pass %s %t -t spirv -T ps_6_0 -fspv-extension=SPV_KHR_multiview --saved-after inline_all,optimize,resolve_handles
// CHECK: @kiln.ddx_coarse
// CHECK: @kiln.discard
// CHECK: ret void

float main(float x : X) : SV_Target {
    clip(x);
    return ddx(x);
}
