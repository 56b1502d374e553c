#include <settings.hlsli>

float4 main(float4 color : COLOR) : SV_Target {
    return float4(lerp(color.rgb, tint, strength), color.a);
}
