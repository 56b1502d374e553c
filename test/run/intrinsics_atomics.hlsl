// Every atomic operation of 32 bits, on each kind of memory, and the barriers between them.
// Each word starts as 12. The first line has the words afterwards, and the second what the operations returned.
// LAUNCH: -T cs_6_8 --global 2 --arg Words=12,12,12,12,12,12,12,12,12,12,12,12,12,12,12,12,12,12,12,12 \
//     --arg Raw=12,12,12,12,12,12,12,12,12,12,12,12,12,12 --arg Floats=1,1,1 --arg Old=zeros:7 --print Words --print Raw --print Floats --print Old
// EXPECT: 9 4 15 10 -1 12 7 8 12 5 9 4 15 10 -1 12 7 8 12 5
// EXPECT: 9 4 15 10 12 0xffffffff 7 8 12 5 0x40000000 0x40400000 0x40800000 12
// EXPECT: 2 3 1
// EXPECT: 12 12 12 12 12 1 1
RWStructuredBuffer<int> Words;
RWByteAddressBuffer Raw;
RWStructuredBuffer<float> Floats;
RWStructuredBuffer<int> Old;
groupshared int Shared[10];

#define EVERY_OPERATION(words, old) \
    InterlockedAdd(words[0], -3); \
    InterlockedAnd(words[1], 6); \
    InterlockedOr(words[2], 7); \
    InterlockedXor(words[3], 6); \
    InterlockedMin(words[4], -1); \
    InterlockedMax(words[5], -1); \
    InterlockedExchange(words[6], 7, old); \
    InterlockedCompareStore(words[7], 12, 8); \
    InterlockedCompareStore(words[8], 11, 8); \
    InterlockedCompareExchange(words[9], 12, 5, old)

[numthreads(2, 1, 1)]
void main(uint id : SV_GroupIndex) {
    int old;
    for (uint i = id; i < 10; i += 2)
        Shared[i] = 12;
    GroupMemoryBarrier();
    GroupMemoryBarrierWithGroupSync();
    if (id == 1) {
        EVERY_OPERATION(Shared, old);
        Old[0] = old;
    }
    AllMemoryBarrier();
    AllMemoryBarrierWithGroupSync();
    if (id == 0) {
        EVERY_OPERATION(Words, old);
        Old[1] = old;
        for (uint i = 0; i < 10; i++)
            Words[10 + i] = Shared[i];
        Raw.InterlockedAdd(0, -3, Old[2]);
        Raw.InterlockedAnd(4, 6);
        Raw.InterlockedOr(8, 7);
        Raw.InterlockedXor(12, 6);
        Raw.InterlockedMin(16, 0xffffffffu);
        Raw.InterlockedMax(20, 0xffffffffu);
        Raw.InterlockedExchange(24, 7, Old[3]);
        Raw.InterlockedCompareStore(28, 12, 8);
        Raw.InterlockedCompareStore(32, 11, 8);
        Raw.InterlockedCompareExchange(36, 12, 5, Old[4]);
        Raw.Store2(44, asuint(float2(1, 1)));
    }
    DeviceMemoryBarrier();
    DeviceMemoryBarrierWithGroupSync();
    float was;
    if (id == 1) {
        Raw.InterlockedExchangeFloat(40, 2, was);
        Raw.InterlockedCompareStoreFloatBitwise(44, 1, 3);
        Raw.InterlockedCompareExchangeFloatBitwise(48, 1, 4, was);
        Old[5] = was;
        InterlockedExchange(Floats[0], 2, was);
    }
    Barrier(UAV_MEMORY, DEVICE_SCOPE | GROUP_SYNC);
    if (id == 0) {
        InterlockedCompareStoreFloatBitwise(Floats[1], Floats[0] - 1, 3);
        InterlockedCompareExchangeFloatBitwise(Floats[2], -1, 4, was);
        Old[6] = was;
    }
}
