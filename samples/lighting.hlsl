// A ball under one light: `Cover` spreads a triangle over the target, and `Shade` colours it.
//
//     kiln run lighting.hlsl --on vulkan --job lighting.yaml --save Target=ball.png
cbuffer Light : register(b0) {
    float3 ToLight;
    float Gloss;
    float3 Colour;
    float Ambient;
};

struct Corner {
    float4 position : SV_Position;
    float2 place : TEXCOORD;
};

Corner Cover(float2 place : POSITION) {
    Corner corner = {float4(place, 0, 1), place};
    return corner;
}

float4 Shade(Corner corner) : SV_Target {
    float height_squared = 1 - dot(corner.place, corner.place);
    if (height_squared <= 0)
        return float4(0, 0, 0, 1);
    float3 normal = float3(corner.place, sqrt(height_squared)), light = normalize(ToLight);
    float diffuse = saturate(dot(normal, light));
    float highlight = pow(saturate(dot(normal, normalize(light + float3(0, 0, 1)))), Gloss);
    return float4(saturate(Colour * (Ambient + diffuse) + highlight / 2), 1);
}
