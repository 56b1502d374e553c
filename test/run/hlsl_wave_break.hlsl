// A wave operation just before a break or a return sees only the lanes that leave in that round.
// LAUNCH: -T cs_6_0 --global 4 --arg In=1,2,1,3 --arg Out=zeros:8 --print Out
// EXPECT: 2 1 2 1 2 2 2 3
// SKIP: opencl: it has no waves
StructuredBuffer<uint> In;
RWStructuredBuffer<uint> Out;

uint sum_of_equals(uint key) {
    for (uint round = 0;; round++)
        if (round == key)
            return WaveActiveSum(key);
}

[numthreads(4, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    uint key = In[id], count;
    while (true) {
        if (WaveReadLaneFirst(key) == key) {
            count = WaveActiveCountBits(true);
            break;
        }
    }
    Out[id] = count;
    Out[4 + id] = sum_of_equals(key);
}
