// RUN: kiln compile %s -T vs_6_0 -E vertex -t amdgpu -mcpu=gfx1030 -S --verify-each | FileCheck %s --check-prefix=VERTEX
// VERTEX-DAG: exp param0
// VERTEX-DAG: exp pos0 {{.*}} done
// RUN: kiln compile %s -T vs_6_0 -E vertex -t amdgpu -mcpu=gfx1100 -S --verify-each | FileCheck %s --check-prefix=RING
// RING-DAG: buffer_store_b128
// RING-DAG: exp pos0 {{.*}} done

// RUN: kiln compile %s -T ps_6_0 -E pixel -t amdgpu -mcpu=gfx900 -S --verify-each | FileCheck %s --check-prefixes=PIXEL,GFX9
// RUN: kiln compile %s -T ps_6_0 -E pixel -t amdgpu -mcpu=gfx1100 -S --verify-each | FileCheck %s --check-prefixes=PIXEL,GFX11
// PIXEL: s_wqm
// GFX9: v_interp_p1_f32{{.*}} attr0.x
// GFX11: lds_param_load {{.*}} attr0.x
// PIXEL: image_sample
// PIXEL: exp mrt0 {{.*}} done

// RUN: not kiln compile %s -T ps_6_0 -E pixel -t amdgpu -mcpu=gfx942 2>&1 | FileCheck %s --check-prefix=CDNA
// CDNA: gfx942 has no graphics pipeline

cbuffer Camera { float4x4 ToScreen; };
Texture2D<float4> Picture;
SamplerState Filter;

struct Varyings {
    float4 position : SV_Position;
    float2 uv : TEXCOORD;
};

Varyings vertex(float3 position : POSITION, float2 uv : TEXCOORD) {
    Varyings result = {mul(ToScreen, float4(position, 1)), uv};
    return result;
}

float4 pixel(Varyings input) : SV_Target {
    float4 colour = Picture.Sample(Filter, input.uv);
    clip(colour.a - 0.5);
    return colour + ddx(input.uv.x);
}
