// RUN: %pass %s %t -t spirv-cl --saved-after inline_all,optimize,avoid_back_end_faults \
// RUN:   --chained-to describe_opencl_kernels
// CHECK: binary output
// CHECK: OpEntryPoint Kernel {{.*}} "scale"
// CHECK: OpFMul

kernel void scale(global float *data) { data[get_global_id(0)] *= 3; }
