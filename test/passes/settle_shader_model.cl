// RUN: %pass %s %t -t dxil --saved-after link_builtins
// CHECK: !"shader_model", i32 60

kernel void scale(global float *data) { data[get_global_id(0)] *= 3; }
