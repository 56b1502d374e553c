// Cases fall into each other: through the default, out of a branch, into a loop, and past a `continue`.
// LAUNCH: -T cs_6_0 --global 8 --arg Out=zeros:8 --print Out
// EXPECT: 12377 237 377 87 455 55 6 377
// SKIP: opencl: it would add nothing
RWStructuredBuffer<uint> Out;

[numthreads(8, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    [loop] for (uint round = 0; round < 1 + id / 8; round++) {
        switch (id) {
        case 4: Out[id] = 4;
        case 5:
            [loop] do Out[id] = Out[id] * 10 + 5; while (Out[id] % 100 != 55);
            continue;
        case 0: Out[id] = 1;
        case 1: Out[id] = Out[id] * 10 + 2;
        default:
            Out[id] = Out[id] * 10 + 3;
            if (id == 1)
                break;
            Out[id] = Out[id] * 10 + 7;
        case 3:
            Out[id] += id == 3 ? 8 : 0;
            break;
        case 6: Out[id] = 6; return;
        }
        Out[id] = Out[id] * 10 + 7;
    }
}
