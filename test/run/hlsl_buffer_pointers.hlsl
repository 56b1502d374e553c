// SKIP: cpu opencl dxil: device addresses are Vulkan's
// A list of three nodes, in the order 0, 2, 1. A node has 32 bytes, and its `extent` starts at byte 16.
// LAUNCH: -T cs_6_6 --global 4 --arg first=@Nodes --arg words=@Words --arg Out=zeros:14 --print Out --print Words \
//     --arg Nodes=1,@Nodes+64,10,20,30,100,@Words,11,21,31,4,@Nodes+32,12,22,32 \
//     --arg Words=0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
// EXPECT: 105 3 32 22 4 8 5 1 2 6 1 64 7 8
// EXPECT: 0 1 2 3 4 5 6 7 8 9 10 11 22 70 80 15
// LAUNCH: -T cs_6_6 -fspv-use-vulkan-memory-model --global 4 --arg first=@Nodes --arg words=@Words --arg Out=zeros:14 \
//     --arg Nodes=1,@Nodes+64,10,20,30,100,@Words,11,21,31,4,@Nodes+32,12,22,32 \
//     --arg Words=0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15 --print Out
// EXPECT: 105 3 32 22 4 8 5 1 2 6 1 64 7 8
// The scalar layout packs the second of two uint3 at word 3, and a matrix's columns without gaps.
// LAUNCH: -T cs_6_6 -fvk-use-scalar-layout --global 4 --arg first=@Nodes --arg words=@Words --arg Out=zeros:14 \
//     --arg Nodes=1,@Nodes+64,10,20,30,100,@Words,11,21,31,4,@Nodes+32,12,22,32 \
//     --arg Words=0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15 --print Out
// EXPECT: 105 3 32 22 3 7 4 1 2 6 1 64 7 8
struct Node;
typedef vk::BufferPointer<Node, 16> Link;
struct Weighted { int weight; };
struct Node : Weighted { Link next; int3 extent; };
struct Pair { uint3 a, b; };
struct Grid { uint cells[4][4]; };

RWStructuredBuffer<Node> Nodes; // only gives the data its type
RWStructuredBuffer<int> Out;
struct Roots { Link first; vk::BufferPointer<uint, 16> words; };
[[vk::push_constant]] Roots roots;

[[vk::ext_instruction(/* OpAtomicIAdd */ 234)]] uint add_to([[vk::ext_reference]] uint place, uint scope, uint order, uint value);
[[vk::ext_instruction(/* OpLoad */ 61)]] uint load(vk::BufferPointer<uint> from, [[vk::ext_literal]] uint mask, [[vk::ext_literal]] uint alignment);

[numthreads(4, 1, 1)] void main(uint id : SV_GroupIndex) {
    vk::BufferPointer<Grid> grid = vk::reinterpret_pointer_cast<Grid>(roots.words);
    InterlockedAdd(grid.Get().cells[3][0], id);
    add_to(grid.Get().cells[3][0], vk::WorkgroupScope, 0, 1); // 12 + 6 + 4 in all
    if (id)
        return;
    int sum = 0, count = 0;
    // The list does not end in null: lavapipe loads once more after all lanes have left the loop.
    for (Link node = roots.first; (uint64_t)node != (uint64_t)roots.words; node = node.Get().next) {
        sum += vk::static_pointer_cast<Weighted, 4>(node).Get().weight;
        count++;
    }
    Out[0] = sum;
    Out[1] = count;
    Node second = roots.first.Get().next.Get();
    Out[2] = second.extent.z;
    Out[3] = roots.first.Get().next.Get().extent[count - 2];

    uint64_t address = (uint64_t)roots.words;
    Out[4] = vk::BufferPointer<Pair>(address).Get().b.x;
    Out[5] = vk::RawBufferLoad<Pair>(address + 16).b.x;
    Out[6] = vk::BufferPointer<uint3x2>(address).Get()[1][1];
    Out[7] = vk::BufferPointer<row_major uint3x2>(address).Get()[0][1];
    Out[8] = vk::BufferPointer<uint4>(address).Get().z;
    Out[9] = load(vk::BufferPointer<uint>(address + 24), /* Aligned */ 2, 4);
    Out[10] = __has_feature(hlsl_vk_buffer_pointer) + __has_feature(no_such_thing);
    Out[11] = (int)((uint64_t)roots.first.Get().next - (uint64_t)roots.first);
    Link links[2] = {Link(0x700000000), roots.first};
    Out[12] = (int)((uint64_t)links[count - 3] >> 32);
    Out[13] = sizeof(Link);
    vk::BufferPointer<uint4>(address + 48).Get().yz = uint2(70, 80);
}
