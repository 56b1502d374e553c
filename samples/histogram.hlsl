// Counts values into eight bins: each group in its own shared memory, and then into the result.
// With -DRACE a barrier is missing, which docs/debugging.md goes on to find.
//
//     kiln run histogram.hlsl --global 64 --arg Values=zeros:64 --arg Bins=zeros:8 --print Bins --check
static const uint BIN_COUNT = 8;

StructuredBuffer<uint> Values;
RWStructuredBuffer<uint> Bins;

groupshared uint counts[BIN_COUNT];

[numthreads(32, 1, 1)]
void main(uint id : SV_DispatchThreadID, uint index : SV_GroupIndex) {
    if (index < BIN_COUNT)
        counts[index] = 0;
#ifndef RACE
    GroupMemoryBarrierWithGroupSync();
#endif
    InterlockedAdd(counts[Values[id] % BIN_COUNT], 1);
    GroupMemoryBarrierWithGroupSync();
    if (index < BIN_COUNT)
        InterlockedAdd(Bins[index], counts[index]);
}
