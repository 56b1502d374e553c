// Quotients and remainders at zero and infinity, as IEEE 754 and C's fmod define them. 1 stands for NaN.
// In holds 0, 1, -1, infinity, NaN, -4 and 2.
// LAUNCH: -Gis --global 1 --arg In=0,1,-1,inf,nan,-4,2 --arg Out=zeros:24 --print Out
// EXPECT: 1 0x80000000 0xff800000 1 0 0 \
//         1 0x3f000000 0x80000000 0x7f800000 \
//         1 1 1 0x80000000 1 \
//         0x3f800000 0xbf800000 1 1 0x80000000 1 \
//         1 0xbf800000 0
StructuredBuffer<float> In;
RWStructuredBuffer<uint> Out;

uint bits(float x) { return (asuint(x) & 0x7fffffff) > 0x7f800000 ? 1 : asuint(x); }

[numthreads(1, 1, 1)]
void main() {
    float zero = In[0], one = In[1], minus_one = In[2], huge = In[3], unordered = In[4], two = In[6];
    Out[0] = bits(0 / zero);
    Out[1] = bits(0 / minus_one);
    Out[2] = bits(1 / (0 / minus_one));
    Out[3] = bits(0 / unordered);
    Out[4] = bits(0 / huge);
    Out[5] = bits(-0.0 / minus_one);
    float4 mixed = float4(0, one, 0, one) / float4(zero, two, minus_one, 0);
    for (int i = 0; i < 4; i++)
        Out[6 + i] = bits(mixed[i]);

    Out[10] = bits(fmod(0, zero));
    Out[11] = bits(one % 0);
    Out[12] = bits(0 % unordered);
    Out[13] = bits(-0.0 % two);
    Out[14] = bits(one % zero);
    Out[15] = bits(fmod(one, huge));
    Out[16] = bits(minus_one % -huge);
    Out[17] = bits(huge % two);
    Out[18] = bits(huge % huge);
    Out[19] = bits(In[5] % two);
    Out[20] = bits(unordered % huge);
    float3 rests = float3(one, minus_one, two) % float3(0, huge, one);
    for (int j = 0; j < 3; j++)
        Out[21 + j] = bits(rests[j]);
}
