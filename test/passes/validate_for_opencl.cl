// RUN: %pass %s %t -t spirv-cl --saved-after inline_all,optimize,avoid_back_end_faults \
// RUN:   --chained-to describe_opencl_kernels,generate_spirv,repair_spirv,list_opencl_requirements
// CHECK: error: the code is past a limit of SPIR-V

#define FOUR(x) int x##0, int x##1, int x##2, int x##3
#define SIXTEEN(x) FOUR(x##0), FOUR(x##1), FOUR(x##2), FOUR(x##3)
#define MANY(x) SIXTEEN(x##0), SIXTEEN(x##1), SIXTEEN(x##2), SIXTEEN(x##3)
kernel void test(MANY(a), MANY(b), MANY(c), MANY(d)) {}
