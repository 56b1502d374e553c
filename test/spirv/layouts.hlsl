// RUN: kiln compile %s -T cs_6_0 -t spirv -S | FileCheck %s -DB=4 -DC=16 -DD=48 -DSTRIDE=16
// RUN: kiln compile %s -T cs_6_0 -t spirv -S -fvk-use-gl-layout | FileCheck %s -DB=16 -DC=32 -DD=64 -DSTRIDE=16
// RUN: kiln compile %s -T cs_6_0 -t spirv -S -fvk-use-dx-layout | FileCheck %s -DB=4 -DC=16 -DD=36 -DSTRIDE=12
// RUN: kiln compile %s -T cs_6_0 -t spirv -S -fvk-use-scalar-layout | FileCheck %s -DB=4 -DC=16 -DD=24 -DSTRIDE=12

// CHECK-DAG: OpMemberDecorate %type_Constants 1 Offset [[B]]
// CHECK-DAG: OpMemberDecorate %type_Constants 2 Offset [[C]]
// CHECK-DAG: OpMemberDecorate %type_Constants 3 Offset [[D]]
cbuffer Constants { float a; float3 b; float c[2]; float d; };
// CHECK-DAG: OpDecorate %_runtimearr_v3float ArrayStride [[STRIDE]]
RWStructuredBuffer<float3> Out;

[numthreads(1, 1, 1)] void main() { Out[0] = a + b + c[1] + d; }
