// Deferred lighting, whose macros each change the code. The benchmark writes own.hlsli, with AMBIENT.
#include "lighting.hlsli"
#include "own.hlsli"

Texture2D<float> Depths : register(t2);
Texture2D<float4> Normals : register(t3);
Texture2D<float4> Albedos : register(t4);
RWTexture2D<float4> Result : register(u0);

[numthreads(8, 8, 1)]
void main(uint2 pixel : SV_DispatchThreadID) {
    float4 position = mul(ToWorld, float4((pixel + 0.5) * PixelSize * 2 - 1, Depths[pixel], 1));
    position.xyz /= position.w;
    float4 surface = Normals[pixel];
    float3 normal = normalize(surface.xyz * 2 - 1), to_eye = normalize(Eye - position.xyz), albedo = Albedos[pixel].rgb;
    float3 colour = albedo * AMBIENT;
    for (uint i = 0; i < LightCount; i++) {
        Light light = Lights[i];
        float3 offset = light.position - position.xyz;
        float falloff = saturate(1 - length(offset) / light.radius);
        if (falloff > 0)
            colour += light.colour * falloff * lit_share(position.xyz, light.shadow_layer) *
                      reflected(normal, to_eye, normalize(offset), albedo, surface.w);
    }
#if FOG
    colour = lerp(float3(0.5, 0.6, 0.7), colour, exp(-FogDensity * pow(distance(Eye, position.xyz), FOG)));
#endif
    Result[pixel] = float4(1 - exp(-colour * Exposure), 1);
}
