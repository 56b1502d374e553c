// Constant vectors of bools, in variables that stay in memory.
// LAUNCH: --global 1 --arg In=1,2 --arg Out=zeros:8 --print Out
// EXPECT: 1 0 1 0 1 1 0 1

StructuredBuffer<uint> In;
RWStructuredBuffer<uint> Out;

struct Switches {
    bool3 axes;
    uint count;
};

static bool4 Mask = {false, true, true, false};
static const bool2 Table[3] = {bool2(false, false), bool2(true, false), bool2(false, true)};
groupshared bool3 Shared;

[numthreads(1, 1, 1)]
void main() {
    bool2 pair = {true, false};
    bool2x3 grid = {true, false, false, false, false, true};
    Switches list[2] = {{bool3(true, true, false), 1}, {bool3(false, false, true), 2}};
    Shared = bool3(false, true, false);
    Out[0] = pair.x;
    Out[1] = pair[In[0]];
    Out[2] = grid[In[0]][In[1]];
    Out[3] = list[In[0]].axes.y;
    Out[4] = Mask[In[1]];
    Out[5] = Table[In[1]].y;
    Out[6] = Table[In[0]].y;
    Out[7] = Shared[In[0]];
}
