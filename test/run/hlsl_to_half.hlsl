// f32tof16 rounds toward zero, keeps denormal halves, and makes nothing finite infinite. The bits are those of
// 1 + 2^-10 less an ulp, its negative, 65504, 65535, 1e30, -1e30, infinity and its negative, 2^-14 and an ulp
// less, 2^-24 and an ulp less, 2.9 * 2^-24, the least float, minus zero and a NaN.
// LAUNCH: --global 16 --arg Large=0x3f801fff,0xbf801fff,0x477fe000,0x477fff00,0x7149f2ca,0xf149f2ca,0x7f800000,0xff800000 \
//     --arg Small=0x38800000,0x387fffff,0x33800000,0x337fffff,0x3439999a,1,0x80000000,0x7f800001 --arg Out=zeros:24 --print Out
// EXPECT: 0x3c00 0xbc00 0x7bff 0x7bff 0x7bff 0xfbff 0x7c00 0xfc00 0x400 0x3ff 1 0 2 0 0x8000 0x7fff \
//     0x3c00 0xfbff 2 0x7c00 0x3c00 0xbc00 0x7bff 1
StructuredBuffer<uint> Large, Small;
RWStructuredBuffer<uint> Out;

[numthreads(16, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    uint bits = f32tof16(asfloat(id < 8 ? Large[id] : Small[id - 8]));
    Out[id] = (bits & 0x7fff) > 0x7c00 ? 0x7fff : bits; // any NaN will do
    if (id)
        return;
    uint4 folded = f32tof16(float4(1.0009, -1e6, 2.9 / 16777216, 1.#INF));
    uint3 several = f32tof16(asfloat(uint3(Large[0], Large[1], Large[4])));
    for (uint i = 0; i < 4; i++)
        Out[16 + i] = folded[i];
    for (uint k = 0; k < 3; k++)
        Out[20 + k] = several[k];
    Out[23] = isnan(f16tof32(f32tof16(asfloat(0x7f800001))));
}
