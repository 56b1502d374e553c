// Conversions to integers, and minima, keep Direct3D's results wherever a range does not prove their guards idle.
// The bits are those of a NaN, infinity, its negative, and -3.5.
// LAUNCH: --global 4 --arg In=0x7fc00000,0x7f800000,0xff800000,0xc0600000 --arg Out=zeros:40 --print Out
// EXPECT: 0 0 0 0 0 0 0x80000000 7 0 0 \
//     255 0xffffffff 100 0x7fffffff 0x7fffffff 0xffffffff 0x7fffffff 7 0xffffffff 0xffffffff \
//     0 0 0 0x80000000 0x7fffffff 0 0x80000000 0 0 0xffffffff \
//     0 0 0 0xfffffffd 3 0 0x80000000 0 0 0xffffffff
StructuredBuffer<uint> In;
RWStructuredBuffer<uint> Out;

[numthreads(4, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    float x = asfloat(In[id]);
    uint at = 10 * id;
    Out[at] = uint(saturate(x) * 255 + 0.5);
    Out[at + 1] = uint(max(x, 0) + 0.25);
    Out[at + 2] = uint(min(max(x, -5), 100));
    Out[at + 3] = int(id ? x : x * saturate(x));
    Out[at + 4] = int(abs(x));
    Out[at + 5] = uint(saturate(x) * 5e9);
    Out[at + 6] = int((saturate(x) - 0.5) * 1e10);
    Out[at + 7] = uint(min(x, 7));
    Out[at + 8] = uint(float2(saturate(x), x).y + float(id & 1));
    Out[at + 9] = uint(float(id ? ~0u - id : 0));
}
