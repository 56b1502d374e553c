// RUN: %pass %s %t -t spirv -T ps_6_0 --saved-after inline_all,optimize,resolve_handles
// CHECK: br i1 %
// CHECK: @kiln.discard(
// CHECK-NEXT: unreachable

float main(float x : X) : SV_Target {
    clip(x);
    return x;
}
