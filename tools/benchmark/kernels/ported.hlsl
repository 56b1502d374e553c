// The kernels of ported.cl, as shaders.
#define TILE 16

struct Values {
    float2 texel;
    float a;
    uint count;
};
[[vk::push_constant]] Values values;

StructuredBuffer<float> First, Second;
RWStructuredBuffer<float> Result;

[numthreads(64, 1, 1)] void saxpy(uint i : SV_DispatchThreadID) {
    if (i < values.count)
        Result[i] += values.a * First[i];
}

groupshared float left[TILE][TILE], right[TILE][TILE];

[numthreads(TILE, TILE, 1)] void product(uint2 own : SV_GroupThreadID, uint2 at : SV_DispatchThreadID) {
    uint n = values.count;
    float sum = 0;
    for (uint start = 0; start < n; start += TILE) {
        left[own.y][own.x] = First[at.y * n + start + own.x];
        right[own.y][own.x] = Second[(start + own.y) * n + at.x];
        GroupMemoryBarrierWithGroupSync();
        [unroll] for (uint k = 0; k < TILE; k++)
            sum += left[own.y][k] * right[k][own.x];
        GroupMemoryBarrierWithGroupSync();
    }
    Result[at.y * n + at.x] = sum;
}

groupshared float partial[256];

[numthreads(256, 1, 1)] void reduction(uint own : SV_GroupThreadID, uint i : SV_DispatchThreadID, uint group : SV_GroupID) {
    partial[own] = i < values.count ? First[i] : 0;
    [unroll] for (uint distance = 128; distance; distance /= 2) {
        GroupMemoryBarrierWithGroupSync();
        if (own < distance)
            partial[own] += partial[own + distance];
    }
    if (own == 0)
        Result[group] = partial[0];
}

ByteAddressBuffer Bytes;
RWStructuredBuffer<uint> Bins;
groupshared uint counts[256];

[numthreads(256, 1, 1)] void histogram(uint own : SV_GroupThreadID, uint i : SV_DispatchThreadID) {
    counts[own] = 0;
    GroupMemoryBarrierWithGroupSync();
    uint four = Bytes.Load(4 * i);
    [unroll] for (uint shift = 0; shift < 32; shift += 8)
        InterlockedAdd(counts[four >> shift & 255], 1);
    GroupMemoryBarrierWithGroupSync();
    InterlockedAdd(Bins[own], counts[own]);
}

Texture2D<float4> Source;
RWTexture2D<float4> Target;
SamplerState Smooth;

[numthreads(8, 8, 1)] void filter(int2 at : SV_DispatchThreadID) {
    float2 texel = values.texel, corner = at * texel;
    float4 sum = Source.SampleLevel(Smooth, corner, 0) + Source.SampleLevel(Smooth, corner + float2(texel.x, 0), 0) +
                 Source.SampleLevel(Smooth, corner + float2(0, texel.y), 0) + Source.SampleLevel(Smooth, corner + texel, 0);
    Target[at] = sum * 0.25;
}

StructuredBuffer<half4> Rows, Column;
RWStructuredBuffer<half> Halves;

[numthreads(64, 1, 1)] void halves(uint row : SV_DispatchThreadID) {
    half4 sum = 0;
    for (uint k = 0; k < values.count; k++)
        sum += Rows[row * values.count + k] * Column[k];
    Halves[row] = sum.x + sum.y + sum.z + sum.w;
}
