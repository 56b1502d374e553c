enum Mode { FLAT, SMOOTH };
enum Side { LEFT = -1, RIGHT = 1 };
enum class Pass { FIRST };
enum Size : int { SMALL };
struct Packed {
    uint low : 5;
    uint middle : 11;
    int high : 7;
    Mode mode : 2;
    float after;
    uint alone : 3;
};
struct Base { float2 origin; };
struct Derived : Base { float radius; bool is_lit; };
struct Nothing {};
template <typename T> struct Pair { T first, second; };

namespace scene {
struct Light {
    float3 direction;
    row_major float2x3 frame[2];
    min16float2 falloff;
    min16uint kind;
    min16int bias;
};
namespace inner {
struct tone { float1 gain; int1x1 shift; float2x1 column; half3 color; };
Texture2D<min16float4> Albedo;
}
cbuffer Frame {
    Light lights[3];
    inner::tone tones;
    double3 origin;
    float unused;
    float4x3 bones[2][2];
}
}

ConstantBuffer<Packed> Bits;
ConstantBuffer<Derived> Spheres[2];
tbuffer Table { float4 rows[4]; uint64_t key; }
StructuredBuffer<Packed> Packs;
StructuredBuffer<scene::Light> Lights[2];
StructuredBuffer<float3x2> Frames;
RWStructuredBuffer<Pair<float> > Pairs;
AppendStructuredBuffer<Derived> Appended;
RWTexture2DArray<unorm float4> Image;
Texture2DMS<uint2, 4> Samples;
TextureCube Sky[] : register(t0, space3);
ByteAddressBuffer Raw;
SamplerComparisonState Shadow;
float1 one;
min16float3 tint;
Pair<int> range;
Nothing nothing;
Mode modes[2];
Side side;
Pass which;
Size size;

using namespace scene;
float gather(uint i) {
    Pairs[i].second = tint.y;
    Appended.Append(Spheres[i]);
    Image[i.xxx] = one.x;
    return lights[i].frame[1]._m12 + tones.gain + (float)origin.y + bones[1][i][2].x +
           Bits.middle + rows[i].x + Packs[i].high + Lights[1][i].kind + Frames[i]._m21 + Samples.Load(i, 1).y +
           Sky[i].SampleCmpLevelZero(Shadow, 1, 0) + Raw.Load(i) + range.second + scene::inner::Albedo[i.xx].x;
}

struct Vertex {
    float4 position : SV_Position;
    min16float2 uv : TexCoord3;
    nointerpolation min16uint id : ID;
    nointerpolation bool flag : FLAG;
    float clip[2] : SV_ClipDistance;
};

[shader("compute")] [numthreads(4, 2, 1)] void compute(uint i : SV_GroupIndex) { Pairs[0].first = gather(i); }
[shader("vertex")] Vertex vertex(uint i : SV_VertexID, float3x2 frame : FRAME) { return (Vertex)(gather(i) + frame._m11); }
[shader("pixel")] [earlydepthstencil] min16float4 pixel(Vertex v, out uint mask : SV_Coverage) : SV_Target1 {
    mask = v.flag;
    return gather(v.id) + v.uv.x;
}
[shader("geometry")] [maxvertexcount(3)] [instance(2)] void geometry(lineadj Vertex v[4], inout TriangleStream<Vertex> stream) { stream.Append(v[2]); }

struct Factors { float edges[2] : SV_TessFactor; float extra : EXTRA; };
#if __SHADER_TARGET_STAGE == __SHADER_STAGE_HULL
Factors factors() { return (Factors)2; }
[domain("isoline")] [partitioning("fractional_odd")] [outputtopology("line")] [outputcontrolpoints(2)] [patchconstantfunc("factors")]
Vertex hull(InputPatch<Vertex, 3> patch, uint i : SV_OutputControlPointID) { return patch[i]; }
#endif
[shader("domain")] [domain("isoline")] float4 domain(OutputPatch<Vertex, 2> patch, Factors f) : SV_Position { return patch[1].position * f.extra; }

struct Corner { float4 position : SV_Position; };
struct Face { uint layer : SV_RenderTargetArrayIndex; };
[shader("mesh")] [numthreads(3, 1, 1)] [outputtopology("triangle")]
void mesh(uint i : SV_GroupIndex, out vertices Corner corners[3], out indices uint3 triangles[1], out primitives Face faces[1]) {
    SetMeshOutputCounts(3, 1);
    corners[i].position = one.x;
    triangles[0] = uint3(0, 1, 2);
    faces[0].layer = i;
}

export float helper(uint i) { return Packs[i].low + tint.x; }
