// An index that the lanes of one round agree on is used in that round, where it is uniform.
// LAUNCH: -T cs_6_0 --global 4 --arg In=2,0,1,0 --arg Maps[0]=1x1:40 --arg Maps[1]=1x1:41 --arg Maps[2]=1x1:42 \
//     --arg Out=zeros:16 --print Out
// EXPECT: 42 40 41 40  42 40 41 40  42 40 41 40  42 40 41 40
// SKIP: opencl: it has no waves
StructuredBuffer<uint> In;
Texture2D<uint> Maps[3];
RWStructuredBuffer<uint> Out;

uint by_result(uint index) {
    while (true) {
        uint chosen = WaveReadLaneFirst(index);
        if (chosen == index)
            return Maps[chosen][uint2(0, 0)];
    }
}

uint by_own_index(uint index) {
    uint texel;
    while (true) {
        if (WaveActiveMin(index) == index) {
            texel = Maps[index][uint2(0, 0)];
            break;
        }
    }
    return texel;
}

uint chosen_in_last_round(uint index) {
    uint chosen = 99;
    while (true) {
        if (chosen == index)
            return Maps[chosen][uint2(0, 0)];
        chosen = WaveReadLaneFirst(index);
    }
}

uint chosen_in_step(uint index) {
    for (uint chosen = 99;; chosen = WaveReadLaneFirst(index))
        if (chosen == index)
            return Maps[chosen][uint2(0, 0)];
}

[numthreads(4, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    Out[id] = by_result(In[id]);
    Out[4 + id] = by_own_index(In[id]);
    Out[8 + id] = chosen_in_last_round(In[id]);
    Out[12 + id] = chosen_in_step(In[id]);
}
