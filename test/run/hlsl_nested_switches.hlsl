// A jump out of a loop from inside several switches skips what follows each of them.
// LAUNCH: --global 4 --arg In=0,1,2,3 --arg Out=zeros:4 --print Out
// EXPECT: 0 1 333 3330
StructuredBuffer<uint> In;
RWStructuredBuffer<uint> Out;

[numthreads(4, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    uint way = In[id], one = In[1];
    [loop] for (uint round = 0; round < 3; round++) {
        switch (one) {
        case 1:
        case 4:
            switch (one + 1) {
            case 2:
            case 7:
                if (way == 0)
                    continue;
                if (way == 1) {
                    Out[id] += 1;
                    return;
                }
                if (way == 2) {
                    Out[id] += 1;
                    break;
                }
                Out[id] += 500;
            case 9: Out[id] += 500;
            }
            if (way > 1) {
                Out[id] += 110;
                break;
            }
            Out[id] += 7;
        case 6: Out[id] += 70;
        }
    }
}
