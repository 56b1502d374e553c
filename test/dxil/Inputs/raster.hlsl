cbuffer Frame : register(b1) {
    float4x4 view;
    float3 light;
    min16float fog;
    float weights[3];
};
struct Instance { float3 offset; row_major float2x3 skew; uint flags; };
StructuredBuffer<Instance> instances;
Texture2D<float4> maps[4] : register(t2, space1);
Texture2D<float> shadow;
SamplerState smooth;
SamplerComparisonState nearer;

struct Varying {
    float4 position : SV_Position;
    float2 uv : TEXCOORD0;
    nointerpolation uint map : MAP;
    float2 detail : TEXCOORD1;
    float clip : SV_ClipDistance;
};

Varying vertex(float3 position : POSITION, float2 uv : TEXCOORD, uint id : SV_InstanceID) {
    Varying result = {mul(view, float4(position + instances[id].offset, 1)), uv, id, uv * weights[id], position.y};
    return result;
}

float4 pixel(Varying v, bool is_front : SV_IsFrontFace, out float depth : SV_Depth) : SV_Target {
    clip(v.uv.x);
    depth = ddx(v.uv.y) * fog;
    float lit = shadow.SampleCmpLevelZero(nearer, v.detail, v.position.z);
    return is_front ? lit * maps[NonUniformResourceIndex(v.map)].Sample(smooth, v.uv, int2(1, -1)) : float4(light, 1);
}

[maxvertexcount(3)]
void geometry(triangle Varying corners[3], uint primitive : SV_PrimitiveID, inout TriangleStream<Varying> stream) {
    for (uint i = 0; i < 3; i++)
        stream.Append(corners[(i + primitive) % 3]);
    stream.RestartStrip();
}

struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };

Factors factors(InputPatch<Varying, 3> points, const OutputPatch<Varying, 3> moved) {
    Factors result = {{points[0].uv.x, moved[1].uv.y, 2}, 3};
    return result;
}

[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)]
[patchconstantfunc("factors")]
Varying hull(InputPatch<Varying, 3> points, uint id : SV_OutputControlPointID) {
    return points[id];
}

[domain("tri")]
float4 domain(Factors given, float3 place : SV_DomainLocation, const OutputPatch<Varying, 3> points) : SV_Position {
    return points[0].position * place.x + points[2].position * place.z * given.inside;
}

struct Task { uint first; float3 shift[2]; };
groupshared Task task;

[numthreads(2, 1, 1)]
void amplification(uint id : SV_GroupIndex) {
    task.first = 7;
    task.shift[id] = light;
    DispatchMesh(2, 1, 1, task);
}

struct Face { bool is_culled : SV_CullPrimitive; };

[numthreads(3, 1, 1)] [outputtopology("triangle")]
void mesh(uint id : SV_GroupIndex, in payload Task given, out vertices Varying corners[3],
          out primitives Face faces[1], out indices uint3 triangles[1]) {
    SetMeshOutputCounts(3, 1);
    corners[id] = vertex(given.shift[id & 1], 0, given.first);
    faces[0].is_culled = given.first > 9;
    triangles[0] = uint3(0, 1, 2);
}

RaytracingAccelerationStructure scene;
RWStructuredBuffer<float> distances;

[numthreads(4, 2, 1)]
void query(uint id : SV_GroupIndex) {
    RayQuery<RAY_FLAG_FORCE_OPAQUE> hits;
    RayDesc ray = {light, 0, float3(0, 0, 1), 100};
    hits.TraceRayInline(scene, 0, 0xff, ray);
    hits.Proceed();
    distances[id] = hits.CommittedRayT() + hits.CommittedObjectToWorld3x4()[1][3];
}
