// In a group that is even in x and y, a quad is two by two threads; in a row, four in a row.
// LAUNCH: -T cs_6_6 -E square --global 4,2 --arg Out=zeros:16 --print Out
// EXPECT: 10 11 12 13 0 1 2 3  11 11 13 13 11 11 13 13
// LAUNCH: -T cs_6_6 -E row --global 8 --arg Out=zeros:16 --print Out
// EXPECT: 2 3 0 1 6 7 4 5  4 8 4 8 20 24 20 24
// SKIP: opencl: it has no quads
RWStructuredBuffer<uint> Out;

[numthreads(4, 2, 1)]
void square(uint2 at : SV_GroupThreadID, uint index : SV_GroupIndex) {
    Out[index] = QuadReadAcrossY(at.y * 10 + at.x);
    Out[8 + index] = QuadReadLaneAt(at.y * 10 + at.x, 3);
}

[numthreads(8, 1, 1)]
void row(uint index : SV_GroupIndex) {
    Out[index] = QuadReadAcrossY(index);
    Out[8 + index] = (uint)ddy_fine((float)(index * index));
}
