struct Light {
    float3 position;
    float radius;
    float3 colour;
    uint shadow_layer;
};

cbuffer Frame : register(b0) {
    float4x4 ToWorld, ToShadow;
    float3 Eye;
    uint LightCount;
    float2 PixelSize;
    float Exposure, FogDensity;
};
StructuredBuffer<Light> Lights : register(t0);
Texture2DArray<float> Shadows : register(t1);
SamplerComparisonState ShadowSampler : register(s0);

float3 reflected(float3 normal, float3 to_eye, float3 to_light, float3 albedo, float roughness) {
    float3 halfway = normalize(to_eye + to_light);
    float facing = saturate(dot(normal, to_light)), aligned = saturate(dot(normal, halfway));
#if MODEL == 0
    return albedo * facing;
#elif MODEL == 1
    return (albedo + pow(aligned, 2 / (roughness * roughness))) * facing;
#else
    float alpha = roughness * roughness, spread = aligned * aligned * (alpha - 1) + 1;
    float3 fresnel = lerp(0.04, 1, pow(1 - saturate(dot(halfway, to_eye)), MODEL + 3));
    return (albedo * (1 - fresnel) + fresnel * alpha / (12.566 * spread * spread)) * facing;
#endif
}

float lit_share(float3 position, uint layer) {
    float4 place = mul(ToShadow, float4(position, 1));
    place.xyz /= place.w;
    float sum = 0;
    [unroll] for (int tap = 0; tap < TAPS; tap++)
        sum += Shadows.SampleCmpLevelZero(ShadowSampler, float3(place.xy + float2(tap % 3, tap / 3) * PixelSize, layer), place.z);
    return sum / TAPS;
}
