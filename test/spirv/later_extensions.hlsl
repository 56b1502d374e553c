// A module is validated though it has enumerants that the linked SPIRV-Tools predates: each of these
// compiles, and is refused once it multiplies integers as floats.
// DEFINE: %{options} =
// DEFINE: %{check} = kiln compile %s -t spirv %{options} -o %t && \
// DEFINE:     not kiln compile %s -t spirv %{options} -DBROKEN -o %t 2>&1 | FileCheck %s
// CHECK: the SPIR-V is invalid: Expected floating

// REDEFINE: %{options} = -T cs_6_6 -E plain -fspv-enable-maximal-reconvergence
// RUN: %{check}
// REDEFINE: %{options} = -T cs_6_6 -E plain -fspv-extension=SPV_KHR_float_controls2
// RUN: %{check}
// REDEFINE: %{options} = -T cs_6_6 -E slope
// RUN: %{check}
// REDEFINE: %{options} = -T ms_6_6 -E mesh
// RUN: %{check}
// REDEFINE: %{options} = -T ps_6_7 -E helpers
// RUN: %{check}
// REDEFINE: %{options} = -T cs_6_6 -E rotated
// RUN: %{check}
RWStructuredBuffer<float> Data : register(u0);
Texture2D<float> Map : register(t1);
SamplerState Filter : register(s2);

[[vk::ext_instruction(133)]] uint multiply_as_floats(uint a, uint b);

float datum(uint index) {
#ifdef BROKEN
    index = multiply_as_floats(index, index);
#endif
    return Data[index] * 3;
}

[numthreads(4, 1, 1)]
void plain(uint id : SV_GroupIndex) { Data[id] = datum(id); }

[numthreads(4, 1, 1)]
void slope(uint id : SV_GroupIndex) { Data[id] = ddx(datum(id)); }

struct Corner { float4 at : SV_Position; };
struct Face { uint rate : SV_ShadingRate; };

[numthreads(4, 1, 1)]
[outputtopology("triangle")]
void mesh(uint id : SV_GroupIndex, out vertices Corner corners[4], out indices uint3 triangles[1], out primitives Face faces[1]) {
    SetMeshOutputCounts(4, 1);
    corners[id].at = ddy(datum(id)) + Map.Sample(Filter, id);
    triangles[0] = uint3(0, 1, 2);
    faces[0].rate = 1;
}

[[vk::ext_instruction(5110)]] bool quad_all(bool condition);

[WaveOpsIncludeHelperLanes]
float helpers(nointerpolation uint id : ID) : SV_Target { return WaveActiveSum(datum(id)) + quad_all(id > 2); }

[[vk::ext_extension("SPV_KHR_subgroup_rotate")]] [[vk::ext_capability(6026)]]
[[vk::ext_instruction(4431)]] float rotate(uint scope, float value, uint by);

[numthreads(4, 1, 1)]
void rotated(uint id : SV_GroupIndex) { Data[id] = rotate(3, WaveActiveSum(datum(id)), 1); }
