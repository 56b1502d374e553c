// Shader execution reordering and opacity micromaps. trace.py runs one thread of each ray generation shader.
// RUN: for flags in -O3 -Od "-O3 -Zi -Qembed_debug"; do \
// RUN:   kiln compile %s -t dxil -T lib_6_9 $flags --verify-each -o %t && %dxv %t || exit 1; done
// RUN: kiln compile %s -t dxil -T lib_6_9 -S -o %t.ll && python3 %S/Inputs/trace.py %t.ll | FileCheck %s
// RUN: FileCheck %s --check-prefix=COHERENT < %t.ll
// RUN: kiln compile %s -t llvm -T lib_6_9 -O0 -o %t.saved.ll && kiln compile %t.saved.ll -t dxil -S -o %t.ll
// RUN: python3 %S/Inputs/trace.py %t.ll | FileCheck %s

struct [raypayload] Payload {
    float3 color : read(caller, closesthit) : write(caller, closesthit, miss);
    uint depth : read(closesthit, miss) : write(caller);
};
struct Shape { float2 place; uint face; };
struct Kept { float weight; dx::HitObject hit; };

RaytracingAccelerationStructure scene : register(t0);
RaytracingPipelineConfig1 pipeline = {2, RAYTRACING_PIPELINE_FLAG_ALLOW_OPACITY_MICROMAPS};

// COHERENT-DAG: %dx.types.ResourceProperties { i32 70156, i32 4 }
// COHERENT-DAG: %dx.types.ResourceProperties { i32 69643, i32 0 }
// COHERENT-DAG: !{i32 1, i32 4, i32 4, i1 true}
reordercoherent RWStructuredBuffer<float> results : register(u0);

static const RayDesc ray = {1, 2, 3, 4, 5, 6, 7, 8};

void miss_with(out dx::HitObject hit, uint index) { hit = dx::HitObject::MakeMiss(RAY_FLAG_NONE, index, ray); }

// CHECK-LABEL: ?choose@
// CHECK: hitObject_TraceRay (scene, 0) 1024 2 3 4 5 1 2 3 4 5 6 7 8 ((0.5, 0.5, 0.5), 9)
// CHECK-NEXT: maybeReorderThread (hitObject_TraceRay, 262, 1) 0 0
// CHECK-NEXT: maybeReorderThread (hitObject_MakeNop, 266) 5 3
// CHECK-NEXT: maybeReorderThread (hitObject_SetShaderTableIndex, 287, (hitObject_MakeMiss, 265, 0, 6, 1, 2, 3, 4, 5, 6, 7, 8), 4) 1 2
// CHECK-NEXT: maybeReorderThread (hitObject_MakeNop, 266) 0 0
// CHECK-NEXT: barrierByMemoryType 1 8
// CHECK-NEXT: barrierByMemoryHandle (results, 0) 8
// CHECK-NEXT: hitObject_Invoke
[shader("raygeneration")] void choose() {
    uint index = DispatchRaysIndex().x % 3;
    Payload payload = {0.5, 0.5, 0.5, 9};
    dx::HitObject last;
    Kept kept[4];
    kept[index].weight = 2;
    kept[index].hit = dx::HitObject::TraceRay(scene, RAY_FLAG_FORCE_OMM_2_STATE, 2, 3, 4, 5, ray, payload);
    miss_with(kept[index + 1].hit, 6);
    dx::MaybeReorderThread(kept[index].hit);
    dx::MaybeReorderThread(5, 3);
    kept[index + 1].hit.SetShaderTableIndex(4);
    dx::MaybeReorderThread(kept[index + 1].hit, 1, 2);
    dx::MaybeReorderThread(last);
    Barrier(UAV_MEMORY, REORDER_SCOPE);
    Barrier(results, REORDER_SCOPE);
    for (uint i = index; i < index + DispatchRaysIndex().y % 3; i++)
        if (kept[i].hit.IsHit())
            last = kept[i].hit;
    dx::HitObject::Invoke(last, payload);
    results[0] = payload.color.y * kept[index].weight;
}

// CHECK-LABEL: ?inspect@
// CHECK: rayQuery_TraceRayInline
// CHECK: maybeReorderThread (hitObject_FromRayQuery, 263,
// CHECK: maybeReorderThread (hitObject_FromRayQueryWithAttrs, 264, {{[0-9]+}}, 7, ((0.25, 0.75), 3))
[shader("raygeneration")] void inspect() {
    using namespace dx;
    RayQuery<RAY_FLAG_FORCE_OMM_2_STATE, RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS> query;
    query.TraceRayInline(scene, RAY_FLAG_FORCE_OMM_2_STATE, 0xff, ray);
    MaybeReorderThread(HitObject::FromRayQuery(query));
    Shape shape = {0.25, 0.75, 3};
    HitObject hit = HitObject::FromRayQuery(query, 7, shape);
    MaybeReorderThread(hit);
    hit.GetAttributes(shape);
    float values[] = {shape, hit.IsMiss(), hit.IsHit(), hit.IsNop(), HitObject::MakeNop().IsNop(), hit.GetRayFlags(),
                      hit.GetRayTMin(), hit.GetRayTCurrent(), hit.GetWorldRayOrigin(), hit.GetWorldRayDirection(),
                      hit.GetObjectRayOrigin(), hit.GetObjectRayDirection(), hit.GetObjectToWorld3x4(),
                      hit.GetObjectToWorld4x3(), hit.GetWorldToObject3x4(), hit.GetWorldToObject4x3(),
                      hit.GetGeometryIndex(), hit.GetInstanceIndex(), hit.GetInstanceID(), hit.GetPrimitiveIndex(),
                      hit.GetHitKind(), hit.GetShaderTableIndex(), hit.LoadLocalRootTableConstant(8)};
    for (uint i = 0; i < 77; i++)
        results[i] = values[i];
}

[shader("miss")] void missed(inout Payload payload) {
    reordercoherent RWByteAddressBuffer log = ResourceDescriptorHeap[payload.depth];
    log.Store(0, 1);
    dx::HitObject::Invoke(dx::HitObject(), payload);
}
