// What only the optimizer makes legal compiles without it too.
// LAUNCH: --global 1 --arg First=3,4 --arg Out=zeros:2 --print Out
// EXPECT: 3 4
StructuredBuffer<uint> First;
RWStructuredBuffer<uint> Out;

struct Inputs { StructuredBuffer<uint> first, second; uint count; };
uint never_defined();
uint pick(bool is_known) { return is_known ? First[1] : never_defined(); }

[numthreads(1, 1, 1)] void main() {
    Inputs inputs;
    inputs.first = First;
    inputs.count = 1;
    uint sum = inputs.first[0];
    if (inputs.count > 1)
        sum += inputs.second[0];
    Out[0] = sum;
    Out[1] = pick(true);
}
