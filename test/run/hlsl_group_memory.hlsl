// Threads share components of one vector, and functions reach groupshared memory through parameters.
// LAUNCH: -T cs_6_0 --global 4 --arg Out=zeros:12 --print Out
// EXPECT: 4 3 2 1 10 10 10 10 30 20 10 0
// SKIP: opencl: it would add nothing
RWStructuredBuffer<uint> Out;
groupshared uint4 Lanes;
groupshared uint Total;
groupshared uint Slots[4];

void add(inout uint sum, uint amount) { InterlockedAdd(sum, amount); }
void fill(inout uint slots[4], uint id) { slots[id] = id * 10; }
bool sync() { GroupMemoryBarrierWithGroupSync(); return true; }

[numthreads(4, 1, 1)]
void main(uint id : SV_GroupIndex) {
    Lanes[id] = id + 1;
    if (id == 0)
        Total = 0;
    fill(Slots, id);
    // The barrier runs once, though the condition is tested on two paths afterwards.
    bool is_low = sync() && id < 2;
    if (is_low)
        add(Total, id + 1);
    else
        add(Total, Lanes[id]);
    sync();
    Out[id] = Lanes[3 - id];
    Out[4 + id] = Total;
    Out[8 + id] = Slots[3 - id];
}
