// The atomic operations of 64 bits. Each number starts as 2^32 + 12.
// LAUNCH: -T cs_6_6 --global 1 --arg Raw=uint64_t:zeros:10 --print Raw
// EXPECT: 0x20000000b 0x100000004 0x30000000c 12 0xffffffffffffffff 0xffffffffffffffff 7 0x10000000c 5 0x200000018
RWByteAddressBuffer Raw;

[numthreads(1, 1, 1)]
void main() {
    const uint64_t High = 1ull << 32;
    for (uint i = 0; i < 9; i++)
        Raw.Store(8 * i, High + 12);
    uint64_t first, second;
    Raw.InterlockedAdd64(0, High - 1);
    Raw.InterlockedAnd64(8, High + 6);
    Raw.InterlockedOr64(16, 2 * High);
    Raw.InterlockedXor64(24, High);
    Raw.InterlockedMin64(32, -1ll);
    Raw.InterlockedMax64(40, ~0ull);
    Raw.InterlockedExchange64(48, 7ull, first);
    Raw.InterlockedCompareStore64(56, 12ull, 8ull);
    Raw.InterlockedCompareExchange64(64, High + 12, 5ull, second);
    Raw.Store(72, first + second);
}
