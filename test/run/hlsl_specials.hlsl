// Zero times infinity is NaN, however the product is written. In holds the bits of infinity, 2 and minus zero.
// LAUNCH: --global 1 --arg In=0x7f800000,0x40000000,0x80000000 --arg Out=zeros:11 --print Out
// EXPECT: 1 1 1 1 1 1 1 1  0xff800000 0x3f800000 1
// LAUNCH: -Gis --global 1 --arg In=0x7f800000,0x40000000,0x80000000 --arg Out=zeros:11 --print Out
// EXPECT: 1 1 1 1 1 1 1 1  0xff800000 0x3f800000 1
StructuredBuffer<uint> In;
RWStructuredBuffer<uint> Out;

bool has_nan_bits(float x) { return (asuint(x) & 0x7fffffff) > 0x7f800000; }

[numthreads(1, 1, 1)]
void main() {
    float huge = asfloat(In[0]), two = asfloat(In[1]);
    Out[0] = has_nan_bits(huge * 0);
    Out[1] = has_nan_bits(mad(0, huge, two));
    Out[2] = has_nan_bits(dot(float2(huge, two), float2(0, 1)));
    Out[3] = has_nan_bits(mul(float2(0, 1), float2x2(huge, two, two, two)).x);
    Out[4] = has_nan_bits(lerp(two, huge, 0));
    Out[5] = has_nan_bits(huge - huge);
    Out[6] = has_nan_bits(cross(float3(0, 0, 1), float3(huge, two, two)).z);
    precise float sum = asfloat(In[2]) + 0.0;
    Out[7] = asuint(sum) == 0;
    float2 quotients = two / float2(-0.0, 2);
    Out[8] = asuint(quotients.x);
    Out[9] = asuint(quotients.y);
    precise float power = pow(sum, sum); // exp2(0 * log2(0))
    Out[10] = has_nan_bits(power);
}
