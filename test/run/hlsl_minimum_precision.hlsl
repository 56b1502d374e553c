// Every value here is exact in 16 bits, so each device gives it at either width.
// LAUNCH: --global 1 --arg In=0.5,1.5,-2,4 --arg Counts=-7,3,40000 --arg Out=zeros:14 --print Out
// EXPECT: 4 22.5 2.75 0.5 -6 1 -21 -4 40003 13333 5000 7 1 3000000

StructuredBuffer<float> In;
StructuredBuffer<int> Counts;
RWStructuredBuffer<float> Out;

[numthreads(1, 1, 1)] void main() {
    min16float4 v = (min16float4)float4(In[0], In[1], In[2], In[3]);
    min16int negative = (min16int)Counts[0];
    min16uint three = (min16uint)Counts[1], large = (min16uint)Counts[2];
    min16float sum = 0;
    for (min16uint i = 0; i <= three; i++)
        sum += v[i];
    Out[0] = sum;
    Out[1] = dot(v, v);
    Out[2] = lerp(v.y, v.w, v.x);
    Out[3] = saturate(-v.z * v.x * v.x);
    Out[4] = mul(min16float2x2(v), v.zx).x + mul(v.wz, min16float2x2(v)).y - 3.75;
    Out[5] = v.x < v.y ? 1 : 2;
    Out[6] = negative * (min16int)three;
    Out[7] = negative >> 1;
    Out[8] = large + three;
    Out[9] = large / three;
    Out[10] = large >> 3;
    Out[11] = abs(negative);
    Out[12] = large > three && negative < (min16int)three;
    // Past a conversion to float, the range is float's.
    Out[13] = (float)(v.y * v.w) * 500000;
}
