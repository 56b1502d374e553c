// RUN: for model in 6_3 6_6 6_8; do kiln compile %s -t dxil -T lib_$model -o %t && %dxv %t || exit 1; done
// RUN: kiln compile %s -t dxil -T lib_6_3 -S | FileCheck %s
// RUN: python3 %S/Inputs/part.py %t | grep RDAT

RaytracingAccelerationStructure scene : register(t0);
RWTexture2D<float4> pictures[2] : register(u0);

struct Payload { float3 color; bool has_hit; };
struct Sphere { float2 uv; };

GlobalRootSignature root = {"SRV(t0), DescriptorTable(UAV(u0, numDescriptors = 2))"};
ProceduralPrimitiveHitGroup spheres = {"any", "closest", "intersect"};
RaytracingShaderConfig sizes = {16, 8};

// CHECK-LABEL: define {{.*}}?shade@@YAM{{.*}}(<3 x float>
export float shade(float3 normal) { return saturate(normal.y); }

// CHECK-LABEL: define void @"\01?generate@@YAXXZ"()
// CHECK: @dx.op.traceRay.struct.Payload
[shader("raygeneration")] void generate() {
    RayDesc ray = {0, 0, 0, 0, float3(DispatchRaysIndex()), 10};
    Payload payload = {0, 0, 0, false};
    TraceRay(scene, 0, 0xff, 0, 1, 0, ray, payload);
    CallShader(0, payload);
    pictures[payload.has_hit][DispatchRaysIndex().xy] += payload.color.xyzz;
}

// CHECK: @dx.op.reportHit.struct.Sphere
[shader("intersection")] void intersect() { Sphere sphere = {ObjectRayOrigin().xy}; ReportHit(RayTMin(), 0, sphere); }

// CHECK: @dx.op.ignoreHit
[shader("anyhit")] void any(inout Payload payload, Sphere sphere) { if (sphere.uv.x < 0) IgnoreHit(); }
[shader("closesthit")] void closest(inout Payload payload, Sphere sphere) { payload.color = shade(ObjectToWorld3x4()[1].xyz); }
[shader("miss")] void miss(inout Payload payload) { payload.has_hit = false; }
[shader("callable")] void call(inout Payload payload) { payload.color *= 2; }
