// A store to some components of a vector that work-items share neither reads nor writes the others.
// RUN: kiln compile %s -t llvm -O0 | FileCheck %s --implicit-check-not='load <4' --implicit-check-not='store <4'
// CHECK-COUNT-4: store float {{.*}} addrspace(1)
// CHECK: store volatile float {{.*}} addrspace(3)
kernel void parts(global float4 *p, volatile local float4 *q, int i) {
    p[0].y = 1;
    p[1].wx = (float2)(2, 3);
    p[2][i] = 4;
    q->z = 5;
}
