// What the language version changes, and that [unroll(n)] ends a loop after n rounds.
// LAUNCH: -T cs_6_0 -HV 2018 -w --global 1 --arg In=0,9 --arg Out=zeros:4 --print Out
// EXPECT: 1 11 2 3
// LAUNCH: -T cs_6_0 -HV 2021 --global 1 --arg In=0,9 --arg Out=zeros:4 --print Out
// EXPECT: 0 10 7 3
// SKIP: opencl dxil: they would add nothing
StructuredBuffer<int> In;
RWStructuredBuffer<int> Out;

[numthreads(1, 1, 1)]
void main() {
    int calls = 0, first = 0, second = 0, i = 7, rounds = 0;
    bool both = In[0] && ++calls;
    Out[0] = calls;
    int chosen = In[1] ? ++first : ++second;
    Out[1] = 10 * first + second;
    for (int i = 0; i < 2; i++) {
    }
    Out[2] = i;
    [unroll(3)] while (rounds < In[1])
        rounds++;
    Out[3] = rounds;
}
