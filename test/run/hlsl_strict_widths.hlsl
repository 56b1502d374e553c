// Precise values keep NaN and the sign of zero in 16 and 64 bits too.
// LAUNCH: -T cs_6_2 -enable-16bit-types --global 1 --arg In=0x7c00,0x8000,0x7ff00000,0x80000000,0 --arg Out=zeros:4 --print Out
// EXPECT: 1 0 1 0
// SKIP: opencl: PoCL has no half
StructuredBuffer<uint> In;
RWStructuredBuffer<uint> Out;

[numthreads(1, 1, 1)]
void main() {
    precise half small = asfloat16((uint16_t)In[0]) * (half)0, small_zero = asfloat16((uint16_t)In[1]) + (half)0;
    precise double large = asdouble(In[4], In[2]) * 0.0L, large_zero = asdouble(In[4], In[3]) + 0.0L;
    uint low, high;
    Out[0] = (asuint16(small) & 0x7fff) > 0x7c00;
    Out[1] = asuint16(small_zero);
    asuint(large, low, high);
    Out[2] = (high & 0x7fffffff) > 0x7ff00000;
    asuint(large_zero, low, Out[3]);
}
