cbuffer Settings : register(b1) {
    float strength;
    float3 tint;
};
