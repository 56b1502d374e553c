// SKIP: cpu opencl dxil: inline SPIR-V is Vulkan's
// LAUNCH: -T cs_6_0 --global 1 --arg In=-7,240,3 --arg Out=zeros:6 --print Out
// EXPECT: 7 4 15 3 -7 1
StructuredBuffer<int> In;
RWStructuredBuffer<int> Out;

[[vk::ext_instruction(5, "GLSL.std.450")]] int signed_abs(int x);
[[vk::ext_instruction(205)]] uint bit_count(uint x);
[[vk::ext_instruction(203)]] uint bit_field(uint base, uint offset, uint count);
template <typename T>
[[vk::ext_instruction(79)]] vector<T, 2> shuffle(vector<T, 2> a, vector<T, 2> b, [[vk::ext_literal]] int x, [[vk::ext_literal]] int y);

[numthreads(1, 1, 1)] void main() {
    uint64_t start = vk::ReadClock(vk::SubgroupScope);
    Out[0] = signed_abs(In[0]);
    Out[1] = bit_count(In[1]);
    Out[2] = bit_field(In[1], 4, 8);
    int2 picked = shuffle<int>(int2(In[0], In[1]), int2(0, In[2]), 3, 0);
    Out[3] = picked.x;
    Out[4] = picked.y;
    Out[5] = vk::ReadClock(vk::SubgroupScope) >= start;
}
