// RUN: %pass %s %t -t spirv -T cs_6_0 -fspv-flatten-resource-arrays
// CHECK-DAG: [[FIRST:%.+]] = call ptr addrspace(16) (...) @kiln.handle{{.*}}(i32 1,
// CHECK-DAG: [[SECOND:%.+]] = call ptr addrspace(16) (...) @kiln.handle{{.*}}(i32 2,
// CHECK: select i1 {{.*}}, ptr addrspace(16) [[SECOND]], ptr addrspace(16) [[FIRST]]
// CHECK: !"name", !"Maps[0]"
// CHECK: !"name", !"Maps[1]"

RWTexture2D<float> Maps[2];
[numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) { Maps[i][uint2(0, 0)] = 1; }
