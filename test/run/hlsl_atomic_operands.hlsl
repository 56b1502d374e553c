// A float operand becomes unsigned, except that of Min and Max, which becomes signed. The place decides how they compare.
// LAUNCH: --global 1 --arg Less=-3 --arg Signed=10,10,10,10,0 --arg Unsigned=10,10 --arg Raw=10,10 --print Signed --print Unsigned --print Raw
// EXPECT: 10 0 -3 7 10
// EXPECT: 4294967293 10
// EXPECT: 10 4294967293
float Less;
RWStructuredBuffer<int> Signed;
RWStructuredBuffer<uint> Unsigned;
RWByteAddressBuffer Raw;
groupshared int Shared;

[numthreads(1, 1, 1)] void main() {
    int old;
    InterlockedAdd(Signed[0], Less);
    InterlockedExchange(Signed[1], Less, old);
    InterlockedMin(Signed[2], Less);
    InterlockedAdd(Signed[3], (int)Less);
    Shared = old;
    InterlockedOr(Shared, Less);
    Signed[4] = Shared;
    InterlockedMax(Unsigned[0], Less);
    InterlockedMin(Unsigned[1], Less);
    Raw.InterlockedAdd(0, Less);
    Raw.InterlockedMin(4, Less);
}
