// RUN: %pass %s %t -t spirv-cl --saved-after inline_all,optimize
// CHECK: select <4 x i1>

kernel void test(global float4 *data, int which) { data[0] = which ? (float4)1 : (float4)2; }
