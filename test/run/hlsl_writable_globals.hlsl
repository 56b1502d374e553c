// Under -Gec each thread changes its own copy of a global.
// LAUNCH: -T cs_6_0 -Gec --global 2 --arg Step=10 --arg Table=1,2 --arg Out=zeros:4 --print Out
// EXPECT: 21 2 22 1
int Step;
cbuffer Settings { int2 Table; };
RWStructuredBuffer<int> Out;

void advance(inout int value) { value += Step; }

[numthreads(2, 1, 1)] void main(uint id : SV_GroupIndex) {
    Step *= 2;
    advance(Table[id]);
    Out[2 * id] = Table[id];
    Out[2 * id + 1] = Table[1 - id];
}
