// RUN: %pass %s %t -t cpu
// CHECK: "processor": "{{x86-64|generic}}"

kernel void scale(global float *data) { data[get_global_id(0)] *= 3; }
