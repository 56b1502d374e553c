// Short loops of min and max keep their last iteration, and ignore NaNs.
// LAUNCH: --global 1 --arg In=1,2,3,4,5,6,7,8,9,10,11,12,13,14,15 --arg Out=zeros:4 --print Out
// EXPECT: 5 -5 9 -9 11 -11 15 -15
// LAUNCH: --global 1 --arg In=1,nan,3,4,nan,6,7,8,9,10,nan,12,13,14,15 --arg Out=zeros:4 --print Out
// EXPECT: 4 -4 9 -9 10 -10 15 -15
// TOLERANCE: 1e-4

StructuredBuffer<float> In;
RWStructuredBuffer<float2> Out;

template <int count> float2 extremes() {
    float rising[count], falling[count], most = 0, least = 0, power = In[0];
    [unroll] for (int k = 0; k < count; k++) {
        rising[k] = In[k];
        falling[count - 1 - k] = In[k];
    }
    for (int i = 0; i < count; i++) {
        most = max(most, pow(rising[i], power));
        least = min(least, -pow(falling[i], power));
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
