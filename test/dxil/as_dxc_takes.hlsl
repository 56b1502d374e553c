// Forms that dxc takes, though they look like mistakes.
// RUN: kiln compile %s -T ps_6_0 -E pixel -t dxil -o %t && %dxv %t && kiln inspect %t | FileCheck %s
// RUN: kiln compile %s -T ps_6_0 -E pixel -t dxil -S | grep -c 'call float @dx.op.evalCentroid' | grep -x 2
// RUN: kiln compile %s -T ms_6_5 -E mesh -t dxil -o %t && %dxv %t
// RUN: kiln compile %s -T lib_6_5 -validator-version 1.5 -t dxil -o %t && %dxv %t

// CHECK-DAG: picture {{.*}} t4
// CHECK-DAG: smooth {{.*}} s2
Texture2D picture : register(s4);
SamplerState smooth : register(t2);

float4 pixel(float4x4 turn : TURN) : SV_Target {
    struct { float2 place; } first = {EvaluateAttributeCentroid((float2x2)turn)[1]};
    struct { float2 place; } second = first;
    [unroll(2.0)] for (int i = 0; i < 2; i++)
        second.place *= 2;
    return picture.Sample(smooth, second.place);
}

struct Vertex { float4 position : SV_Position; };

[outputtopology("triangle")] [numthreads(1, 1, 1)] void mesh(out vertices Vertex corners[3]) {
    corners[0].position = 1;
    SetMeshOutputCounts(1, 0);
}

RaytracingPipelineConfig1 pipeline = {1, RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES};
[shader("raygeneration")] void generate() {}
