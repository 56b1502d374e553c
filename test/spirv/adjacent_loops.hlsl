// naga, which wgpu reads SPIR-V with, fails where one loop's merge block is the next one's header.
// RUN: kiln compile %s -t spirv -S | FileCheck %s
// CHECK: OpLoopMerge [[MERGE:%[0-9a-z_]+]]
// CHECK: [[MERGE]] = OpLabel
// CHECK-NEXT: OpBranch
// CHECK: OpLoopMerge

RWStructuredBuffer<uint> Data;

[numthreads(1, 1, 1)] void main() {
    uint count = Data[0];
    for (uint i = 1; i < count; i++)
        Data[i] += 2;
    for (uint j = 2; j < count; j++)
        Data[j] ^= 5;
}
