// SKIP: cpu opencl dxil: these options are Vulkan's
// LAUNCH: -T cs_6_0 -fspv-flatten-resource-arrays --global 4 --arg Tables[0]=1,2 --arg Tables[1]=10,20 \
//     --arg Tables[2]=100,200 --arg Seen=zeros:4 --arg Image=zeros:4x1 --arg Out=zeros:4 --print Out
// EXPECT: 103 140 400 103
// LAUNCH: -T cs_6_0 -fspv-use-vulkan-memory-model --global 4 --arg Tables[0]=1,2 --arg Tables[1]=10,20 \
//     --arg Tables[2]=100,200 --arg Seen=zeros:4 --arg Image=zeros:4x1 --arg Out=zeros:4 --print Out
// EXPECT: 103 140 400 103
StructuredBuffer<uint> Tables[3];
globallycoherent RWByteAddressBuffer Seen;
globallycoherent RWTexture2D<uint> Image;
RWStructuredBuffer<uint> Out;
groupshared uint handed[4];

// Each thread gets back its own values, through three kinds of memory and other threads' hands.
[numthreads(4, 1, 1)] void main(uint id : SV_GroupIndex) {
    StructuredBuffer<uint> table = Tables[NonUniformResourceIndex(id % 3)];
    handed[3 - id] = table[0] + table[1] + (id == 1 ? 10 : 0);
    GroupMemoryBarrierWithGroupSync();
    Seen.Store(4 * (id ^ 1), handed[id]);
    DeviceMemoryBarrierWithGroupSync();
    Image[uint2(id ^ 1, 0)] = Seen.Load(4 * id);
    DeviceMemoryBarrierWithGroupSync();
    InterlockedAdd(Out[id], Image[uint2(3 - id, 0)] + Tables[2][0]);
}
