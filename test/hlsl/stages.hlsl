// Every stage reaches both graphics targets, with its inputs and outputs where they belong.
// RUN: for stage in vs ps gs hs ds ms as; do \
// RUN:   kiln compile %s -T ${stage}_6_5 -E $stage -t dxil --verify-each -g -o %t.dxil && %dxv %t.dxil && \
// RUN:   kiln compile %s -T ${stage}_6_5 -E $stage -t spirv -fspv-target-env=vulkan1.3 -O0 -o %t.spv || exit 1; \
// RUN: done
struct Vertex { float4 position : SV_Position; nointerpolation float2 uv : TEXCOORD3; };
struct Bone { float weight; uint index; };

// The members of an array of structs interleave, and a column-major matrix has a row for each column.
// RUN: kiln compile %s -T vs_6_5 -E vs -t llvm | FileCheck %s --check-prefix=VERTEX
// VERTEX-DAG: "name", !"weight", !"semantic", !"BONE", {{.*}}"rows", i32 2, !"columns", i32 1
// VERTEX-DAG: "name", !"index", !"semantic", !"BONE", !"semantic_index", i32 1, {{.*}}"rows", i32 2
// VERTEX-DAG: "name", !"world", !"semantic", !"WORLD", {{.*}}"rows", i32 3, !"columns", i32 4
// VERTEX-DAG: "name", !"uv", !"semantic", !"TEXCOORD", !"semantic_index", i32 3, !"spells_index"
Vertex vs(Bone bones[2] : BONE, float4x3 world : WORLD) {
    Vertex result = {mul(world, bones[1].weight.xxx), bones[0].index.xx};
    return result;
}

// RUN: kiln compile %s -T ps_6_5 -E ps -t llvm | FileCheck %s --check-prefix=PIXEL
// PIXEL: @kiln.input_at_sample.v4f32(i32 1, i32 0, i32 2)
float4 at_sample(float4 input) { return EvaluateAttributeAtSample(input, 2); }
float4 ps(float4 color : COLOR) : SV_Target { return at_sample(color); }

// RUN: kiln compile %s -T gs_6_5 -E gs -t llvm | FileCheck %s --check-prefix=GEOMETRY
// GEOMETRY: @kiln.input.v4f32(i32 0, i32 0, i32 2)
// GEOMETRY: @kiln.emit_vertex(i32 0)
void append(inout PointStream<Vertex> stream, Vertex vertex) { stream.Append(vertex); }
[maxvertexcount(1)]
void gs(triangle Vertex corners[3], inout PointStream<Vertex> stream) { append(stream, corners[2]); }

// RUN: kiln compile %s -T hs_6_5 -E hs -t llvm | FileCheck %s --check-prefix=HULL
// HULL: define void @constants()
// HULL: @kiln.output_point.v2f32(i32 1, i32 0, i32 2)
struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
Factors constants(InputPatch<Vertex, 3> before, OutputPatch<Vertex, 3> after) {
    float3 edges;
    float inside, unrounded;
    ProcessTriTessFactorsAvg(before[0].position.xyz, after[2].uv.x, edges, inside, unrounded);
    Factors factors = {edges, inside};
    return factors;
}
[domain("tri")] [partitioning("fractional_odd")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)]
[patchconstantfunc("constants")]
Vertex hs(InputPatch<Vertex, 3> patch, uint id : SV_OutputControlPointID) { return patch[id]; }

[domain("tri")]
float4 ds(Factors factors, float3 at : SV_DomainLocation, OutputPatch<Vertex, 3> patch) : SV_Position {
    return patch[1].position * at.x * factors.inside;
}

// RUN: kiln compile %s -T ms_6_5 -E ms -t llvm | FileCheck %s --check-prefix=MESH
// MESH: @kiln.output(i32 1, i32 0, i32 %{{.*}}, i32 2)
// MESH: @kiln.mesh_indices(i32 0, <3 x i32> <i32 0, i32 1, i32 2>)
struct Task { float offsets[4]; };
[outputtopology("triangle")] [numthreads(3, 1, 1)]
void ms(uint id : SV_GroupIndex, in payload Task task, out vertices Vertex points[3], out indices uint3 faces[1]) {
    SetMeshOutputCounts(3, 1);
    points[id].position = task.offsets[id];
    points[id].uv.y = 1;
    faces[0] = uint3(0, 1, 2);
}

// A groupshared payload is the payload itself, and is not copied.
// RUN: kiln compile %s -T as_6_5 -E as -t llvm | FileCheck %s --check-prefix=TASK --implicit-check-not "addrspace(3)"
// TASK: @kiln.dispatch_mesh
groupshared Task Shared;
[numthreads(4, 1, 1)]
void as(uint id : SV_GroupIndex) {
    Shared.offsets[id] = id;
    DispatchMesh(1, 1, 1, Shared);
}
