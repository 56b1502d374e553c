// A refined estimate of a reciprocal or of its root would give NaN at zero and at infinity.
// LAUNCH: --global 2 --arg In=0,0,0,0,0x7f800000,0x7f800000,0x7f800000,0x7f800000 --arg Out=zeros:2 --print Out
// EXPECT: 0x7f800000 0x7f800000 0x7f800000 0x7f800000  0 0 0 0
StructuredBuffer<uint4> In;
RWStructuredBuffer<uint4> Out;

[numthreads(2, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    float4 x = asfloat(In[id]), roots = rsqrt(x.w * float4(1, 2, 3, 4));
    Out[id] = asuint(float4(rsqrt(x.x), 3 / sqrt(x.y), rcp(x.z), roots.x + roots.y + roots.z + roots.w));
}
