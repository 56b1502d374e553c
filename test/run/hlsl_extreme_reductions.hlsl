// Short loops of min and max keep their last iteration, and ignore NaNs.
// LAUNCH: --global 1 --arg In=1,2,3,4,5,6,7,8,9,10,11,12,13,14,15 --arg Out=zeros:4 --print Out
// EXPECT: 5 -10 9 -18 11 -22 15 -30
// LAUNCH: --global 1 --arg In=1,nan,3,4,nan,6,7,8,9,10,nan,12,13,14,15 --arg Out=zeros:4 --print Out
// EXPECT: 4 -8 9 -18 10 -20 15 -30
// TOLERANCE: 1e-4

StructuredBuffer<float> In;
RWStructuredBuffer<float2> Out;

template <int count> float2 extremes() {
    float plain[count], doubled[count], most = 0, least = 0, power = In[0];
    [unroll] for (int k = 0; k < count; k++) {
        plain[k] = In[k];
        doubled[k] = 2 * In[k];
    }
    if (power > 0)
        for (int i = 0; i < count; i++) {
            most = max(most, pow(plain[i], power));
            least = min(least, -pow(doubled[i], power));
        }
    return float2(most, least);
}

[numthreads(1, 1, 1)]
void main() {
    Out[0] = extremes<5>();
    Out[1] = extremes<9>();
    Out[2] = extremes<11>();
    Out[3] = extremes<15>();
}
