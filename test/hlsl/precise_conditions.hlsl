// What decides a precise value is precise too. Each product by 3 does; the one by 7 does not.
// DEFINE: %{check} = -t dxil -S -T cs_6_0 | FileCheck %s --implicit-check-not='fmul fast {{.*}}3.0' --implicit-check-not='fcmp fast olt'
// RUN: kiln compile %s -DBRANCH %{check}
// RUN: kiln compile %s -DCONSTANTS %{check}
// RUN: kiln compile %s -DSELECT %{check}
// RUN: kiln compile %s -DSWITCH %{check}
// RUN: kiln compile %s -DLOOP %{check}
// RUN: kiln compile %s -DBREAK %{check}
// RUN: kiln compile %s -DRETURN %{check}
// RUN: kiln compile %s -DARRAY %{check}
// RUN: kiln compile %s -DSHARED %{check}
// RUN: kiln compile %s -DARRAY -O0 %{check}
// RUN: kiln compile %s -DBREAK -O0 %{check}
// CHECK-DAG: fmul float {{.*}}, 3.0
// CHECK-DAG: fmul fast float {{.*}}, 7.0
RWStructuredBuffer<float> Data;
groupshared float Tile[4];

float choose(float x, float y) {
    if (x * 3 < y)
        return Data[5];
    return y;
}

[numthreads(4, 1, 1)]
void main(uint id : SV_GroupIndex) {
    float x = Data[0], y = Data[1], value = y;
    for (uint i = 0; Data[i] * 7 > y; i++)
        Data[8 + i] = 0;
#if defined(BRANCH)
    if (x * 3 < y)
        value = Data[5];
#elif defined(SELECT)
    value = select(x * 3 < y, 1.0, 2.0);
#elif defined(SWITCH)
    switch ((int)(x * 3)) {
    case 1: value = 4; break;
    case 2: value = 9; break;
    }
#elif defined(LOOP)
    for (uint round = 0; Data[round] * 3 < y; round++)
        value += 1;
#elif defined(BREAK)
    for (uint round = 0; round < 8; round++) {
        value += 1;
        if (Data[round] * 3 < y)
            break;
    }
#elif defined(RETURN)
    value = choose(x, y);
#elif defined(ARRAY)
    float table[4] = {x, y, x, y};
    if (x * 3 < y)
        table[id] = 1;
    value = table[(uint)y];
#elif defined(SHARED)
    if (x * 3 < y)
        Tile[id] = 1;
    GroupMemoryBarrierWithGroupSync();
    value = Tile[3 - id];
#endif
    precise float result = value;
#ifdef CONSTANTS
    result = 1;
    if (x * 3 < y)
        result = 2;
#endif
    Data[2] = result;
}
