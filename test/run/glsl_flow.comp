// Calls with pointers, tables, shared memory, atomics, and specialization constants that size things.
// LAUNCH: --global 4 --spec COUNT=3 --spec 0=4 --arg Out=uint:zeros:13 --print Out
// EXPECT: 33 21 17 13 0 0 3 5 113 110 100 1000 10
// LAUNCH: --global 4 --spec 0=4 --spec DOUBLES=true --spec 77=1 --arg Out=uint:zeros:13 --print Out
// EXPECT: 64 40 32 24 0 0 3 5 113 110 100 1000 10
#version 450

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint COUNT = 2;
layout(constant_id = 2) const bool DOUBLES = false;
layout(binding = 0) buffer Out { uint results[12]; uint total; };
const uint TABLE[4] = {10, 14, 18, 30};
struct Pair { uint values[COUNT + 1]; bool is_set; };
shared uvec4 passed;
shared uint sum;

uint first_divisor(uint n) {
    for (uint d = 2; d < n; d++)
        if (n % d == 0)
            return d + 1;
    return 0;
}

void fill(inout Pair pair, uint value) {
    pair.values[COUNT] = value;
    pair.is_set = true;
}

void main() {
    uint id = gl_LocalInvocationIndex;
    Pair pair;
    fill(pair, TABLE[id]);
    passed[id] = pair.is_set ? (pair.values[COUNT] + COUNT) * (DOUBLES ? 2 : 1) : 0;
    if (id == 0)
        sum = 0;
    barrier();
    results[id] = passed[gl_WorkGroupSize.x - 1 - id];
    results[4 + id] = id == 3 ? first_divisor(9) + 1 : first_divisor(id + 2);
    uint chosen = 0;
    switch (id) {
    case 0: chosen += 3;
    case 1: chosen += 10;
    case 2: chosen += 100; break;
    default: chosen = 1000;
    }
    results[8 + id] = chosen;
    atomicAdd(sum, id + 1);
    barrier();
    atomicMax(total, sum);
}
