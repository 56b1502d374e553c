// Passes of a renderer that pay for Direct3D's rules, or that a compiler can make far too large.
cbuffer Pass : register(b0) { float2 Size; float Strength; uint Count; };
Texture2D<float4> Colours : register(t0);
Texture2D<float2> Motion : register(t1);
RWTexture2D<float4> Result : register(u0);
RWStructuredBuffer<uint> Words : register(u1);
groupshared uint Shared[512];

[numthreads(8, 8, 1)]
void reproject(uint2 pixel : SV_DispatchThreadID) {
    int2 before = int2(pixel + Motion[pixel] * Size);
    Result[pixel] = lerp(Colours[pixel], Colours[before], saturate(Strength * Colours[before].a));
}

[numthreads(8, 8, 1)]
void pack(uint2 pixel : SV_DispatchThreadID) {
    uint4 bytes = uint4(saturate(Colours[pixel]) * 255 + 0.5);
    uint2 halves = f32tof16(Motion[pixel]);
    uint at = 2 * (pixel.y * Count + pixel.x);
    Words[at] = bytes.x | bytes.y << 8 | bytes.z << 16 | bytes.w << 24;
    Words[at + 1] = halves.x | halves.y << 16;
}

[numthreads(256, 1, 1)]
void sort(uint lane : SV_GroupIndex, uint group : SV_GroupID) {
    for (uint i = lane; i < 512; i += 256)
        Shared[i] = Words[512 * group + i];
    [unroll] for (uint run = 2; run <= 512; run *= 2) {
        [unroll] for (uint gap = run / 2; gap; gap /= 2) {
            GroupMemoryBarrierWithGroupSync();
            uint low = 2 * lane - (lane & (gap - 1)), a = Shared[low], b = Shared[low + gap];
            if ((a > b) == !(low & run)) {
                Shared[low] = b;
                Shared[low + gap] = a;
            }
        }
    }
    GroupMemoryBarrierWithGroupSync();
    for (uint k = lane; k < 512; k += 256)
        Words[512 * group + k] = Shared[k];
}
