// Members around 16-bit matrices and minimum precision, where constant buffers have rules of their own.
// LAUNCH: --global 1 --arg Square=1,2,3,4 --arg After=5 --arg Line=6,7,8 --arg Small=9 --arg Items=1,2,3,4,5,6 \
// --arg Texels=1.5,2.5 --arg Out=zeros:4 --print Out --print Items --print Texels
// EXPECT: 15 17 11 4
// EXPECT: 1 2 3 4 5 7
// EXPECT: 1.5 3
// LAUNCH: -enable-16bit-types --global 1 --arg Square=1,2,3,4 --arg After=5 --arg Line=6,7,8 --arg Small=9 \
// --arg Items=1,2,3,4,5,6 --arg Texels=1.5,2.5 --arg Out=zeros:4 --print Out --print Items --print Texels
// EXPECT: 15 17 11 2
// EXPECT: 1 2 3 4 5 7
// EXPECT: 1.5 3
// SKIP: opencl: PoCL has no half
cbuffer Numbers { row_major half2x2 Square; float After; row_major half1x3 Line; min16int Small; };
struct Item { min16float weight; float full; min16uint count; };
RWStructuredBuffer<Item> Items;
RWBuffer<min16float> Texels;
RWStructuredBuffer<float> Out;

[numthreads(1, 1, 1)] void main() {
    Out[0] = Square[1][0] * After;
    Out[1] = Line[0][2] + Small;
    Out[2] = Items[1].full + Items[1].count;
    Out[3] = sizeof(min16float);
    Items[1].count += 1;
    Texels[1] = Texels[0] * 2;
}
