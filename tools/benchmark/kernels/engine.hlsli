// The shared part of the large benchmark shaders: surfaces, noise, shadows and lighting.
#define CASCADES 2
static const float PI = 3.14159265;

struct Light {
    float3 position;
    float radius;
    float3 color;
    uint kind;
    float3 direction;
    float2 cone;
};

struct Varyings {
    float4 pixel : SV_Position;
    float3 position : POSITION;
    float3 normal : NORMAL;
    float4 tangent : TANGENT;
    float2 uv : TEXCOORD0;
};

struct Surface {
    float3 position, normal, view, albedo;
    float2 uv;
    float roughness, metalness;
    uint tile;
};

cbuffer View : register(b0) {
    float4x4 Frames[8], ToShadow[CASCADES];
    float4 Parameters[8];
    float3 Eye, SunDirection, SunColor;
    float Time;
    uint Switches, TilesInARow;
};

Texture2D Layers[8] : register(t0);
Texture2DArray<float> Shadows : register(t8);
TextureCube Sky : register(t9);
StructuredBuffer<Light> Lights : register(t10);
ByteAddressBuffer TileLights : register(t11);
SamplerState Trilinear : register(s0);
SamplerComparisonState Nearer : register(s1);

template <typename T> T square(T x) { return x * x; }

float2 rotate(float2 v, float angle) {
    float s, c;
    sincos(angle, s, c);
    return mul(float2x2(c, -s, s, c), v);
}

float3 overlay(float3 base, float3 top) { return select(base < 0.5, 2 * base * top, 1 - 2 * (1 - base) * (1 - top)); }

float hash(float3 cell) { return frac(sin(dot(cell, float3(12.9, 78.2, 37.7))) * 43758.5); }

float value_noise(float3 at) {
    float3 cell = floor(at), t = smoothstep(0, 1, at - cell);
    float edges[2];
    [unroll] for (int i = 0; i < 2; i++)
        edges[i] = lerp(hash(cell + float3(0, i, 0)), hash(cell + float3(1, i, 0)), t.x);
    return lerp(edges[0], edges[1], t.y);
}

Surface surface_at(Varyings input) {
    Surface surface = (Surface)0;
    float3x3 frame = {input.tangent.xyz, cross(input.normal, input.tangent.xyz) * input.tangent.w, input.normal};
    surface.position = input.position;
    surface.normal = normalize(mul(Layers[1].Sample(Trilinear, input.uv).xyz * 2 - 1, frame));
    surface.view = normalize(Eye - input.position);
    surface.albedo = Layers[0].Sample(Trilinear, input.uv).rgb;
    surface.uv = input.uv;
    surface.roughness = 0.5;
    surface.tile = uint(input.pixel.y) / 16 * TilesInARow + uint(input.pixel.x) / 16;
    return surface;
}

void blend_layer(inout Surface surface, float4 layer) {
    surface.albedo = lerp(surface.albedo, layer.rgb, saturate(layer.a));
    surface.normal = normalize(surface.normal + layer.xyz * 0.1);
    surface.position += surface.normal * layer.a * 0.01;
    surface.roughness = clamp(surface.roughness + layer.a * 0.1, 0.05, 1);
    surface.metalness = saturate(layer.b);
}

float3 reflectance(Surface surface, float3 to_light) {
    float3 halfway = normalize(to_light + surface.view);
    float lit = saturate(dot(surface.normal, to_light)), seen = abs(dot(surface.normal, surface.view));
    float alpha = square(square(surface.roughness));
    float distribution = alpha / (PI * square(square(dot(surface.normal, halfway)) * (alpha - 1) + 1));
    float visibility = 0.5 / (lit * sqrt(square(seen) * (1 - alpha) + alpha) + seen * sqrt(square(lit) * (1 - alpha) + alpha));
    float3 straight = lerp(0.04, surface.albedo, surface.metalness);
    float3 fresnel = straight + (1 - straight) * pow(1 - saturate(dot(halfway, to_light)), 5);
    return (surface.albedo * (1 - surface.metalness) / PI + fresnel * distribution * visibility) * lit;
}

float sun_visibility(float3 position) {
    [unroll] for (int cascade = 0; cascade < CASCADES; cascade++) {
        float3 at = mul(ToShadow[cascade], float4(position, 1)).xyz;
        if (any(at.xy != saturate(at.xy)))
            continue;
        float sum = 0;
        [unroll] for (int y = -1; y <= 1; y++)
            [unroll] for (int x = -1; x <= 1; x++)
                sum += Shadows.SampleCmpLevelZero(Nearer, float3(at.xy, cascade), at.z, int2(x, y));
        return sum / 9;
    }
    return 1;
}

float3 shade(Surface surface) {
    float3 color = SunColor * reflectance(surface, -SunDirection) * sun_visibility(surface.position);
    uint2 range = TileLights.Load2(surface.tile * 8);
    [loop] for (uint i = range.x; i < range.y; i++) {
        Light light = Lights[TileLights.Load(i * 4)];
        float3 offset = light.position - surface.position;
        float falloff = square(saturate(1 - square(dot(offset, offset) / square(light.radius))));
        switch (light.kind) {
        case 1: falloff *= smoothstep(light.cone.x, light.cone.y, dot(normalize(-offset), light.direction)); break;
        case 2: falloff *= saturate(dot(offset, -light.direction)); break;
        }
        [branch] if (falloff > 0)
            color += light.color * falloff * reflectance(surface, normalize(offset));
    }
    return color + Sky.SampleLevel(Trilinear, reflect(-surface.view, surface.normal), surface.roughness * 8).rgb;
}

float3 tone_map(float3 color) { return saturate(color * (2.51 * color + 0.03) / (color * (2.43 * color + 0.59) + 0.14)); }
