// Subgroup operations on four lanes with the values 3, 1, 4 and 2. Each line of results has one for each lane.
// LAUNCH: --global 4 --arg In=uint:3,1,4,2 --arg Out=uint:zeros:44 --print Out
// EXPECT: 3 4 8 10  3 1 1 1  0 3 3 7  4 4 6 6  1 3 2 4  0 1 1 2  2 2 2 2  1 2 4 8  1 0 1 0  3 0 4 0  2 2 2 2
// SKIP: opencl: it has no waves
#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_shuffle : require

layout(local_size_x = 4) in;
layout(binding = 0) readonly buffer In { uint values[]; };
layout(binding = 1) buffer Out { uint results[]; };
uint line = 0;
void put(uint x) { results[4 * line++ + gl_LocalInvocationIndex] = x; }

void main() {
    uint x = values[gl_LocalInvocationIndex], got = 0;
    uvec4 large = subgroupBallot(x > 2);
    put(subgroupInclusiveAdd(x));
    put(subgroupInclusiveMin(x));
    put(subgroupExclusiveOr(x));
    put(subgroupClusteredAdd(x, 2));
    put(subgroupShuffleXor(x, 1));
    put(subgroupBallotExclusiveBitCount(large));
    put(subgroupBallotFindMSB(large));
    put(gl_SubgroupEqMask.x);
    put(uint(subgroupInverseBallot(large)));
    if (x > 2)
        got = subgroupInclusiveMax(x);
    put(got);
    for (;;) // two lanes leave in each round
        if (subgroupBroadcastFirst(x & 1) == (x & 1)) {
            got = subgroupAdd(1);
            break;
        }
    put(got);
}
