// RUN: %pass %s %t -t cpu --saved-after link_builtins
// CHECK: %[[DIVISOR:[0-9]+]] = select i1 %{{.*}}, i32 1, i32 %
// CHECK-NEXT: udiv i32 %{{.*}}, %[[DIVISOR]]

kernel void test(global uint *data) { data[0] = data[1] / data[2]; }
