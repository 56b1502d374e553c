// RUN: kiln compile %s -T lib_6_3 -t spirv -S -fspv-extension=SPV_NV_ray_tracing | FileCheck %s --implicit-check-not=SPV_KHR
// CHECK: Version: 1.0
// CHECK: OpCapability RayTracingNV
// CHECK: OpDecorate %{{.+}} Location [[FIRST:[0-9]+]]
// CHECK: OpDecorate %{{.+}} Location [[SECOND:[0-9]+]]
RaytracingAccelerationStructure Scene;
struct Payload { float value; };

// CHECK: OpTraceNV {{.*}} %uint_[[FIRST]]
// CHECK: OpExecuteCallableNV %uint_6 %uint_[[SECOND]]
[shader("raygeneration")] void start() {
    Payload payload = {0};
    RayDesc ray = {0, 0, 0, 0, 0, 0, 1, 9};
    TraceRay(Scene, 0, 255, 0, 1, 0, ray, payload);
    CallShader(6, payload);
}

// CHECK: OpIgnoreIntersectionNV
// CHECK-NEXT: OpReturn
[shader("anyhit")] void judge(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
    payload.value = RayTCurrent();
    if (hit.barycentrics.x > 0.5)
        IgnoreHit();
}
