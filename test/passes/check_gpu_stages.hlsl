// RUN: %pass %s %t -t amdgpu -T ps_6_0 -mcpu=gfx90a
// CHECK: error: gfx90a has no graphics pipeline

float main() : SV_Target { return 1; }
