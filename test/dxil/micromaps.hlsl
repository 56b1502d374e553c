// A ray query's own flags reach DXIL and survive reading it. Vulkan always allows micromaps, but not forcing them.
// RUN: kiln compile %s -t dxil -T cs_6_9 -o %t.dxil && %dxv %t.dxil
// RUN: kiln compile %t.dxil -t dxil -S | FileCheck %s
// RUN: kiln compile %s -t spirv -T cs_6_9 -S --reflect %t.json | FileCheck %s --check-prefix=VULKAN
// RUN: grep VK_EXT_opacity_micromap %t.json

// CHECK: @dx.op.allocateRayQuery2(i32 258, i32 1025, i32 1)
// VULKAN: OpCapability RayTracingOpacityMicromapEXT
// VULKAN: OpBitwiseOr %uint %uint_0 %uint_1025

RaytracingAccelerationStructure scene;
RWStructuredBuffer<RayDesc> rays;

[numthreads(1, 1, 1)] void main() {
    RayQuery<RAY_FLAG_FORCE_OMM_2_STATE | RAY_FLAG_FORCE_OPAQUE, RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS> query;
    query.TraceRayInline(scene, RAY_FLAG_NONE, 0xff, rays[0]);
    query.Proceed();
    rays[0].TMax = query.CommittedRayT();
}
