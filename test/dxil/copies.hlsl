// Copies of buffers and constant arrays need no private memory, and a dead loop keeps no resource alive.
// RUN: kiln compile %s -t dxil -T ps_6_0 -S | FileCheck %s --implicit-check-not=alloca --implicit-check-not=textureLoad

cbuffer Frame { float4 colors[64]; float4x4 bones[8]; float scale; };
Texture2D unbound;
struct View { float4 colors[64]; float4x4 bones[8]; float scale; };
static const View view = {colors, bones, scale};

// CHECK: constant [3 x float] [float 1.000000e+00, float 4.000000e+00, float 2.000000e+00]
[RootSignature("CBV(b0)")]
float4 main(uint i : INDEX) : SV_Target {
    const float weights[3] = {1, 4, 2};
    float4 unused = 0;
    for (uint k = 0; k < i && unused.x < 9; k++)
        unused += unbound.Load(k);
    return view.colors[i] * weights[i] + view.bones[i][2] * view.scale;
}
