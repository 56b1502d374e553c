// A kernel's bindings follow from its signature alone, and its root signature fits them.
// RUN: not kiln compile %s -t dxil -o %t 2>&1 | FileCheck %s --check-prefix=DEFAULTS
// RUN: kiln compile %s -t dxil --local 8,2,1 --local-arg scratch=64 -WX -o %t && %dxv %t
// RUN: obj2yaml %t | FileCheck %s
// RUN: kiln compile %s -t dxil --local 8,2,1 --local-arg scratch=64 -S | FileCheck %s --check-prefix=CODE
// RUN: kiln compile %s -t spirv -S | FileCheck %s --check-prefix=VULKAN

// DEFAULTS: error: {{.*}} --local X,Y,Z
// DEFAULTS: error: {{.*}} --local-arg scratch=BYTES

// CHECK: NumThreadsX: 8
// CHECK: Type: UAVRaw
// CHECK-NEXT: Space: 0
// CHECK-NEXT: LowerBound: 1
// CHECK: Name: RTS0
// CHECK: NumRanges: 3

// The scale lies at byte 32, and a byte is stored with two atomic operations.
// CODE: addrspace(3) global [16 x float]
// CODE-DAG: @dx.op.cbufferLoadLegacy.f32({{.*}}, i32 2)
// CODE-DAG: @dx.op.atomicBinOp.i32(i32 78, %dx.types.Handle %{{[0-9]+}}, i32 1,
// CODE-DAG: @dx.op.atomicBinOp.i32(i32 78, %dx.types.Handle %{{[0-9]+}}, i32 2,

// VULKAN-DAG: OpDecorate %Arguments Binding 0
// VULKAN-DAG: OpDecorate %table Binding 2
// VULKAN-DAG: OpDecorate %bytes Binding 3
// VULKAN-DAG: OpDecorate %bytes Aliased
// VULKAN-DAG: SpecId 3
kernel void convert(global int *unused, float scale, constant float *table, global uchar *bytes, local float *scratch) {
    scratch[get_local_id(0)] = table[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    bytes[get_global_id(0)] = scale * scratch[7 - get_local_id(0)];
}
