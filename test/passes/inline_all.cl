// RUN: %pass %s %t -t dxil
// CHECK-NOT: @thrice
// CHECK: define {{.*}} @scale(
// CHECK-NOT: alloca
// CHECK: fmul {{.*}}, 3.0
// CHECK-NOT: @thrice

float thrice(float x) { return x * 3; }
kernel void scale(global float *data) { data[0] = thrice(data[0]); }
