// SKIP: cpu opencl dxil: cooperative matrices are Vulkan's
// Each count is of the components that differ from what plain loops give. A device offers only some
// sizes: lavapipe 8, and most GPUs -DSIDE=16.
// LAUNCH: -T cs_6_2 -enable-16bit-types -fspv-target-env=vulkan1.3 --global 32 --arg A=zeros:256 --arg B=zeros:256 \
//     --arg C=zeros:1280 --arg Out=zeros:7 --print Out
// EXPECT: 0 0 0 0 0 1 -2
#include "vk/khr/cooperative_matrix.h"
#ifndef SIDE
#define SIDE 8
#endif

RWStructuredBuffer<half> A, B;
globallycoherent RWStructuredBuffer<float> C;
RWStructuredBuffer<int> Out;
groupshared float staged[SIDE * SIDE];

typedef vk::khr::CooperativeMatrixA<half, vk::ScopeSubgroup, SIDE, SIDE> Left;
typedef vk::khr::CooperativeMatrixB<half, vk::ScopeSubgroup, SIDE, SIDE> Right;
typedef vk::khr::CooperativeMatrixAccumulator<half, vk::ScopeSubgroup, SIDE, SIDE> Sum;
typedef vk::khr::CooperativeMatrixAccumulator<float, vk::ScopeSubgroup, SIDE, SIDE> Wide;
static const vk::CooperativeMatrixLayout ROWS = vk::CooperativeMatrixLayoutRowMajorKHR,
                                         COLUMNS = vk::CooperativeMatrixLayoutColumnMajorKHR;
static const uint AREA = SIDE * SIDE;

int a_at(int row, int column) { return (row + 2 * column) % 5 - 2; }
int b_at(int row, int column) { return (3 * row + column) % 4 - 1; }

[numthreads(32, 1, 1)] void main(uint id : SV_GroupIndex) {
    for (uint i = id; i < AREA; i += 32) {
        A[i] = (half)a_at(i / SIDE, i % SIDE);
        B[i] = (half)b_at(i % SIDE, i / SIDE); // column by column
    }
    AllMemoryBarrierWithGroupSync();

    Sum sum = Sum::Splat(1);
    for (uint round = 0; round < 2 + Out[0]; round++)
        sum = vk::khr::cooperativeMatrixMultiplyAdd(Left::Load<ROWS>(A, 0, SIDE), Right::Load<COLUMNS>(B, 0, SIDE), sum);
    Wide product = sum.cast<float>();
    product.Store<ROWS>(C, 0, SIDE);
    ((product + product * product - Wide::Splat(4)) / Wide::Splat(2)).negate().CoherentStore<ROWS>(C, AREA, SIDE);

    Wide choices[2] = {product, product * 3};
    choices[Out[0] + 1].Store<COLUMNS>(vk::GetGroupSharedAddress(staged[0]), SIDE);
    GroupMemoryBarrierWithGroupSync();
    Wide::Load<ROWS>(vk::GetGroupSharedAddress(staged[0]), SIDE).Store<ROWS>(C, 2 * AREA, SIDE);

    Wide clamped = product;
    for (uint k = 0; k < Wide::GetLength(); k++)
        clamped.Set(max(clamped.Get(k), 0), k);
    clamped.Store<ROWS>(C, 3 * AREA, SIDE);
    Wide chosen = Out[0] ? product : clamped;
    chosen.Store<ROWS>(C, 4 * AREA, SIDE);
    AllMemoryBarrierWithGroupSync();

    if (id)
        return;
    int wrong[5] = {0, 0, 0, 0, 0};
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++) {
            float expected = 1;
            for (int n = 0; n < SIDE; n++)
                expected += 2 * a_at(row, n) * b_at(n, column);
            uint at = row * SIDE + column;
            wrong[0] += C[at] != expected;
            wrong[1] += C[AREA + at] != -(expected + expected * expected - 4) / 2;
            wrong[2] += C[2 * AREA + column * SIDE + row] != 3 * expected;
            wrong[3] += C[3 * AREA + at] != max(expected, 0);
            wrong[4] += C[4 * AREA + at] != max(expected, 0);
        }
    for (int n = 0; n < 5; n++)
        Out[n] = wrong[n];
    Out[5] = Wide::GetLength() * WaveGetLaneCount() == AREA;
    Out[6] = A[0];
}
