// RUN: %pass %s %t -t spirv-cl -T ps_6_0
// CHECK: error: OpenCL takes only compute shaders and kernels, and 'main' is neither

float main() : SV_Target { return 1; }
