// RUN: %pass %s %t -t spirv-cl -Qstrip_debug --saved-after inline_all,optimize,avoid_back_end_faults \
// RUN:   --chained-to describe_opencl_kernels,generate_spirv
// CHECK: OpEntryPoint Kernel
// CHECK-NOT: OpName
// CHECK: OpFMul

kernel void scale(global float *data) { data[get_global_id(0)] *= 3; }
