// An image filter in two entry points: `paint` draws a Julia set, and `main` traces a picture's edges
// with the Sobel operator, to the right of a split.
//
//     kiln run edges.hlsl -T cs_6_0 -E paint --global 640,240 --arg Result=zeros:640x240 --save Result=julia.png
//     kiln run edges.hlsl -T cs_6_0 --global 640,240 --arg Picture=julia.png --arg Split=320 \
//         --arg Result=zeros:640x240 --save Result=edges.png
cbuffer Settings : register(b0) {
    uint Split;
};
Texture2D<float4> Picture : register(t1);
RWTexture2D<float4> Result : register(u2);

[numthreads(8, 8, 1)]
void paint(uint2 place : SV_DispatchThreadID) {
    const uint Limit = 160;
    float2 size;
    Result.GetDimensions(size.x, size.y);
    float2 z = (place + 0.5 - size / 2) * 3.3 / size.x;
    uint steps = 0;
    for (; steps < Limit && dot(z, z) < 4; steps++)
        z = float2(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + float2(-0.8, 0.156);
    float heat = sqrt(steps / float(Limit));
    Result[place] = float4(saturate(heat * float3(2.2, 1.6, 1.8) - float3(0.3, 0.5, 1.0)), 1);
}

float3 at(int2 place) {
    int2 size;
    Picture.GetDimensions(size.x, size.y);
    return Picture[clamp(place, 0, size - 1)].rgb;
}

[numthreads(8, 8, 1)]
void main(uint2 place : SV_DispatchThreadID) {
    float3 across = 0, down = 0;
    for (int side = -1; side <= 1; side++) {
        float weight = side == 0 ? 2 : 1;
        across += weight * (at(place + int2(1, side)) - at(place + int2(-1, side)));
        down += weight * (at(place + int2(side, 1)) - at(place + int2(side, -1)));
    }
    Result[place] = float4(place.x < Split ? at(place) : saturate(sqrt(across * across + down * down) / 2), 1);
}
