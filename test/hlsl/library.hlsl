// A library's entry points, their mangled names, and what it exports.
// RUN: kiln compile %s -T lib_6_5 -t llvm | FileCheck %s --implicit-check-not '"name", !"twice"'
// RUN: kiln compile %s -T lib_6_5 -t dxil -o %t && %dxv %t
// RUN: kiln compile %s -T lib_6_5 -t llvm -default-linkage external | FileCheck %s --check-prefix=ALL
// RUN: kiln compile %s -T lib_6_5 -t llvm -exports other=sky | FileCheck %s --check-prefix=ONE --implicit-check-not "define void @launch"
// ALL: "\01?twice@@YAMM@Z"
// ONE: define void @other()
struct Payload { float3 color; };
RaytracingAccelerationStructure Scene;
RWTexture2D<float3> Image;
RaytracingShaderConfig Sizes = {12, 8};
TriangleHitGroup Cutouts = {"cut_out", ""};

float twice(float x) { return 2 * x; }

[shader("raygeneration")] void launch() {
    RayDesc ray = {0, 0, 0, 0.01, 0, 0, 1, 100};
    Payload payload = {0, 0, 0};
    TraceRay(Scene, RAY_FLAG_NONE, 0xff, 0, 1, 0, ray, payload);
    Image[DispatchRaysIndex().xy] = payload.color;
}

// The payload is written before the shader ends, even from inside a call.
// CHECK-LABEL: define void @cut_out()
// CHECK: @kiln.buffer_store
// CHECK-NEXT: @kiln.ignore_hit()
static void skip(inout Payload payload) { payload.color.r = 1; IgnoreHit(); }
[shader("anyhit")] void cut_out(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
    if (hit.barycentrics.x > 0.5)
        skip(payload);
}

[shader("miss")] void sky(inout Payload payload) { payload.color = twice(WorldRayDirection().y); }
export float3 scale(float3 color, float3 factor) { return color * factor; }

// CHECK-DAG: "\01?launch@@YAXXZ"
// CHECK-DAG: "\01?cut_out@@YAXUPayload@@UBuiltInTriangleIntersectionAttributes@@@Z"
// CHECK-DAG: "\01?scale@@YA?AV?$vector@M$02@@V1@0@Z"
// CHECK-DAG: "name", !"Cutouts", !"kind", !"TriangleHitGroup"
