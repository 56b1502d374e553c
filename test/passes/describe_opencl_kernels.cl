// RUN: %pass %s %t -t spirv-cl --saved-after inline_all,optimize,avoid_back_end_faults
// CHECK: define {{.*}} @scale({{.*}} !kernel_arg_name

kernel void scale(global float *data) { data[get_global_id(0)] *= 3; }
