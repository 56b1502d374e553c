// Members that dxc's layouts put where Vulkan allows no vector or matrix.
// LAUNCH: --global 1 --arg Items=1,2,3,4,5,6,7,0,0,0,0,0,0,0 --arg Frame=1,2,3,4,5,6 --arg Gain=10 --arg Pick=1 --arg Out=zeros:3 --print Out --print Items
// EXPECT: 5 60 3
// EXPECT: 1 2 3 4 9 6 7 1 2 3 5 4 6 7
// LAUNCH: -fvk-use-dx-layout --global 1 --arg Items=1,2,3,4,5,6,7,0,0,0,0,0,0,0 --arg Frame=1,2,3,4,5,6 --arg Gain=10 --arg Pick=1 \
// --arg Out=zeros:3 --print Out
// EXPECT: 5 60 3
struct Inner { int tag; int2 pair; };
struct Item { int2 head; Inner inner; int1x2 tail; };
RWStructuredBuffer<Item> Items;
cbuffer View { row_major float2x3 Frame; float Gain; uint Pick; };
RWStructuredBuffer<float> Out;

[numthreads(1, 1, 1)] void main() {
    Out[0] = Items[0].inner.pair[Pick];
    Out[1] = Frame[Pick][2] * Gain;
    Out[2] = mul(Frame, float3(0, 0, 1)).x;
    Items[1] = Items[0];
    Items[1].inner.pair = Items[0].inner.pair.yx;
    InterlockedAdd(Items[0].inner.pair.y, 4);
}
