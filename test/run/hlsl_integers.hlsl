// Shift counts are masked, division never traps, conversions saturate, and bit scans work at any width.
// LAUNCH: -T cs_6_2 -enable-16bit-types --global 1 --arg In=0,1,33,-8,-2147483648 --arg Real=3e10,-2.75 \
//   --arg Out=zeros:24 --print Out
// EXPECT: 2 -4 2147483644 2 2 -1 -1 -2147483648 -2 2147483647 0 -2 40 40 -1 2 15 3 -1 1 -1 61 -32768 -2
// SKIP: opencl: it would add nothing
StructuredBuffer<int> In;
StructuredBuffer<float> Real;
RWStructuredBuffer<int> Out;

[numthreads(1, 1, 1)]
void main() {
    int zero = In[0], one = In[1], count = In[2], negative = In[3];
    Out[0] = one << count;
    Out[1] = negative >> count;
    Out[2] = (uint)negative >> count;
    Out[3] = (uint16_t)one << (uint16_t)(count - 16);
    Out[4] = (int)((uint64_t)one << (count + 32));
    Out[5] = 7u / (uint)zero;
    Out[6] = 7u % (uint)zero;
    Out[7] = In[4] / -one;
    Out[8] = negative % 3;
    Out[9] = (int)Real[0];
    Out[10] = (uint)Real[1];
    Out[11] = (int)Real[1];
    uint64_t high = (uint64_t)one << 40;
    Out[12] = firstbithigh(high);
    Out[13] = firstbitlow(high);
    Out[14] = firstbitlow((uint64_t)zero);
    Out[15] = firstbithigh((int64_t)negative);
    Out[16] = firstbithigh((uint16_t)negative);
    Out[17] = firstbitlow((int16_t)negative);
    Out[18] = sign((int64_t)negative);
    Out[19] = sign(high);
    Out[20] = sign((int16_t)negative);
    Out[21] = countbits((int64_t)negative);
    Out[22] = reversebits((int16_t)one);
    Out[23] = negative / 3;
}
