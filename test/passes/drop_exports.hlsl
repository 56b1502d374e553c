// RUN: %pass %s %t -t spirv -T lib_6_3
// CHECK-NOT: !"name", !"thrice"
// CHECK: !"name", !"main"
// CHECK-NOT: !"name", !"thrice"

RWStructuredBuffer<float> Out;
export float thrice(float x) { return x * 3; }
[shader("compute")] [numthreads(64, 1, 1)] void main(uint i : SV_DispatchThreadID) { Out[i] = 1; }
