// RUN: %pass %s %t -t cpu
// CHECK-NOT: get_global_id
// CHECK: @kiln.global_id
// CHECK-NOT: get_global_id

kernel void scale(global float *data) { data[get_global_id(0)] *= 3; }
