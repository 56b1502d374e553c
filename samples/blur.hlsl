// A blur over 3 by 3 texels, which repeats the picture's edge.
//
//     kiln run blur.hlsl --job blur.yaml --print Result
Texture2D<float4> Picture : register(t0);
RWTexture2D<float4> Result : register(u1);

[numthreads(8, 8, 1)]
void main(uint2 place : SV_DispatchThreadID) {
    int2 size;
    Picture.GetDimensions(size.x, size.y);
    if (any(place >= size))
        return;
    float4 sum = 0;
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++)
            sum += (2 - abs(x)) * (2 - abs(y)) * Picture[clamp(int2(place) + int2(x, y), 0, size - 1)];
    Result[place] = sum / 16;
}
