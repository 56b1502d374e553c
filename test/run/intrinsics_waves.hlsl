// The wave and quad intrinsics, in a group that is one wave on every device. Lane 2 of the four is inactive
// for the wave operations. Each row of the result is one call, in lanes 0 to 3.
// LAUNCH: -T cs_6_7 --global 4 --arg In=6,-3,100,6 --arg Out=zeros:148 --print Out
// EXPECT: 1 0 0 0  0 1 0 3  1 1 0 1  1 1 0 1  0 0 0 0  1 1 0 1  9 9 0 9  2 2 0 2  -3 -3 0 -3  6 6 0 6 \
//     9 9 0 9  -108 -108 0 -108  -3 -3 0 -3  6 6 0 6  6 6 0 6  4 4 0 4  -1 -1 0 -1  -3 -3 0 -3 \
//     0 1 0 1  0 6 0 3  1 6 0 -18  9 2 0 9  0 0 0 6  1 1 0 6  -1 -1 0 6  0 0 0 6  0 0 0 6  0 0 0 1 \
//     100 100 100 100  -3 6 6 100  100 6 6 -3  6 100 -3 6  1 1 1 1  0 0 0 0  0 0 0 0  -9 -9 -94 -94  94 9 94 9
// SKIP: opencl: it has no waves
StructuredBuffer<int> In;
RWStructuredBuffer<int> Out;

static uint lane, row;
void put(int x) { Out[4 * row++ + lane] = x; }

void use_waves(int x) {
    put(WaveIsFirstLane());
    put(WaveGetLaneIndex());
    put(WaveGetLaneCount() >= 4 && countbits(WaveGetLaneCount()) == 1);
    put(WaveActiveAnyTrue(x < 0));
    put(WaveActiveAllTrue(x > 0));
    put(WaveActiveAllEqual(x < 50));
    put(WaveActiveBallot(x > 0).x);
    put(WaveActiveCountBits(x > 0));
    put(WaveReadLaneAt(x, 1));
    put(WaveReadLaneFirst(x));
    put(WaveActiveSum(x));
    put(WaveActiveProduct(x));
    put(WaveActiveMin(x));
    put(WaveActiveMax((float)x));
    put(WaveActiveMin((uint)x));
    put(WaveActiveBitAnd((uint)x));
    put(WaveActiveBitOr((uint)x));
    put(WaveActiveBitXor((uint)x));
    put(WavePrefixCountBits(x > 0));
    put(WavePrefixSum(x));
    put(WavePrefixProduct((float)x));
    uint4 equals = WaveMatch(x);
    put(equals.x);
    put(WaveMultiPrefixSum(x, equals));
    put(WaveMultiPrefixProduct(x, equals));
    put(WaveMultiPrefixBitAnd(x, equals));
    put(WaveMultiPrefixBitOr(x, equals));
    put(WaveMultiPrefixBitXor(x, equals));
    put(WaveMultiPrefixCountBits(true, equals));
}

[numthreads(4, 1, 1)]
void main(uint id : SV_GroupIndex) {
    int x = In[id];
    lane = id;
    if (id != 2)
        use_waves(x);
    row = 28;
    put(QuadReadLaneAt(x, 2));
    put(QuadReadAcrossX(x));
    put(QuadReadAcrossY(x));
    put(QuadReadAcrossDiagonal(x));
    put(QuadAny(x < 0));
    put(QuadAll(x > 0));
    put(IsHelperLane());
    put(ddx_fine((float)x));
    put(ddy_fine((float)x));
}
