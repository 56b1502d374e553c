// RUN: %pass %s %t -t spirv-cl --saved-after inline_all,optimize,avoid_back_end_faults \
// RUN:   --chained-to describe_opencl_kernels,generate_spirv,repair_spirv
// CHECK: "cl_khr_fp64"

kernel void scale(global double *data) { data[get_global_id(0)] *= 3; }
