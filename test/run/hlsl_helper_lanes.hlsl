// The first pixel is discarded. It still serves derivatives and quad operations, but writes nothing, and
// other wave operations count it only on request. The last two launches have no extension to demote it with.
// LAUNCH: --job Inputs/one_quad.yaml --print Target --print Visits
// EXPECT: 0 0 0 0  4 1 3 6  4 3 3 6  4 2 3 6
// EXPECT: 3
// LAUNCH: --job Inputs/one_quad.yaml -DOTHERS --print Target
// EXPECT: 0 0 0 0  1 1 1 6  1 0 1 6  1 0 1 6
// LAUNCH: --job Inputs/one_quad.yaml -DOTHERS -DCOUNTS_HELPERS -T lib_6_7 --print Target
// EXPECT: 0 0 0 0  ? ? 0 5  ? ? 0 5  ? ? 0 5
// LAUNCH: --job Inputs/one_quad.yaml -fspv-extension=KHR --print Target --print Visits
// EXPECT: 0 0 0 0  4 1 3 6  4 3 3 6  4 2 3 6
// EXPECT: 3
// LAUNCH: --job Inputs/one_quad.yaml -fspv-extension=KHR -DOTHERS --print Target
// EXPECT: 0 0 0 0  1 1 1 6  1 0 1 6  1 0 1 6
// SKIP: cpu opencl: they cannot draw
RWStructuredBuffer<uint> Visits : register(u0);

float4 corner(float2 at : POSITION) : SV_Position { return float4(at, 0, 1); }

#ifdef COUNTS_HELPERS
[WaveOpsIncludeHelperLanes]
#endif
float4 shade(float4 at : SV_Position) : SV_Target {
    uint pixel = (uint)at.x + 2 * (uint)at.y;
    clip(pixel - 0.5);
    InterlockedAdd(Visits[0], 1);
    float value = at.x;
    for (uint round = 0; round < 1 + at.y / 8; round++)
        value *= 2;
    // The helper's own value is never the least of the others', yet it must get out.
    while (WaveActiveMin(pixel) != pixel)
        value += Visits[0] > 9;
#ifdef OTHERS
    return float4(WaveReadLaneFirst(pixel), WaveIsFirstLane(), WaveActiveAllEqual(pixel > 0), WaveActiveMin(pixel) + 5);
#else
    return float4(ddx_fine(value), QuadReadAcrossX(pixel) + (pixel == 1), WaveActiveCountBits(true), WaveActiveSum(max(pixel, 1)));
#endif
}
