// Product = A * B for row-major matrices of any size, a tile at a time through group memory.
//
//     kiln run matmul.hlsl -T cs_6_0 --global 16,16 --arg Rows=2 --arg Inner=3 --arg Columns=2 \
//         --arg A=1,2,3,4,5,6 --arg B=7,8,9,10,11,12 --arg Product=zeros:4 --print Product
#ifndef TILE
#define TILE 16
#endif

cbuffer Sizes : register(b0) {
    uint Rows, Inner, Columns;
};
StructuredBuffer<float> A : register(t1);
StructuredBuffer<float> B : register(t2);
RWStructuredBuffer<float> Product : register(u3);

groupshared float TileOfA[TILE][TILE];
groupshared float TileOfB[TILE][TILE];

[numthreads(TILE, TILE, 1)]
void main(uint2 place : SV_DispatchThreadID, uint2 item : SV_GroupThreadID) {
    float sum = 0;
    for (uint first = 0; first < Inner; first += TILE) {
        uint2 inner = first + item;
        TileOfA[item.y][item.x] = place.y < Rows && inner.x < Inner ? A[place.y * Inner + inner.x] : 0;
        TileOfB[item.y][item.x] = place.x < Columns && inner.y < Inner ? B[inner.y * Columns + place.x] : 0;
        GroupMemoryBarrierWithGroupSync();
        for (uint k = 0; k < TILE; k++)
            sum += TileOfA[item.y][k] * TileOfB[k][item.x];
        GroupMemoryBarrierWithGroupSync();
    }
    if (place.y < Rows && place.x < Columns)
        Product[place.y * Columns + place.x] = sum;
}
