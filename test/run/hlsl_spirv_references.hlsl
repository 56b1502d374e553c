// SKIP: cpu opencl dxil: inline SPIR-V is Vulkan's
// LAUNCH: -T cs_6_0 --global 4 --arg In=-7,2,300 --arg Out=zeros:16 --print Out
// EXPECT: -7 -13 6 25 -75 -700 2 44 -7 9 5 1 300 2 -5 3
StructuredBuffer<int> In;
RWStructuredBuffer<int> Out;

template <typename T> [[vk::ext_instruction(/* OpAtomicSMin */ 236)]] T least([[vk::ext_reference]] T place, int scope, uint order, T value);
template <typename T> [[vk::ext_instruction(/* OpAtomicIAdd */ 234)]] T add([[vk::ext_reference]] T place, int scope, uint order, T value);
template <typename T> void inner(inout T place, T value) { add(place, vk::DeviceScope, 0, value); }
template <typename T> void outer(inout T place, T value) { inner(place, value); }

[[vk::ext_instruction(35, "GLSL.std.450")]] float split(float x, [[vk::ext_reference]] float whole); // Modf
struct Carried { uint sum, carry; };
[[vk::ext_instruction(/* OpIAddCarry */ 149)]] Carried add_with_carry(uint a, uint b);
struct Record { int key; float parts[3]; bool flag; };
[[vk::ext_instruction(/* OpCompositeExtract */ 81)]] int key_of(Record record, [[vk::ext_literal]] uint member = 0);

template <typename T> using Local = vk::SpirvOpaqueType<32, vk::Literal<vk::integral_constant<uint, 7> >, T>;
template <typename T> [[vk::ext_instruction(/* OpCopyObject */ 83)]] Local<T> address_of([[vk::ext_reference]] T place);
template <typename T> [[vk::ext_instruction(/* OpStore */ 62)]] void store(Local<T> pointer, T value);
template <typename T> [[vk::ext_instruction(/* OpLoad */ 61)]] vk::ext_result_id<T> load([[vk::ext_reference]] T place);

using Byte [[vk::ext_capability(/* Int8 */ 39)]] =
    vk::SpirvType<21, 1, 1, vk::Literal<vk::integral_constant<uint, 8> >, vk::Literal<vk::integral_constant<bool, false> > >;
template <typename To, typename From> [[vk::ext_instruction(/* OpUConvert */ 113)]] To resize(From value);
[[vk::ext_instruction(/* OpConstant */ 43)]] Byte byte_constant([[vk::ext_literal]] uint value);
static const Byte NINE = byte_constant(9);

[[vk::ext_type_def(1, /* OpTypeInt */ 21)]] void define_integer([[vk::ext_literal]] uint bits, [[vk::ext_literal]] uint is_signed);
[[vk::ext_instruction(/* OpBitCount */ 205)]] vk::ext_type<1> count_bits(uint x);
[[vk::ext_instruction(/* OpCopyObject */ 83)]] int as_int(vk::ext_type<1> x);

[[vk::ext_decorate(/* BuiltIn */ 11, /* NumWorkgroups */ 24), vk::ext_storage_class(/* Input */ 1)]] static const uint3 groups;
[[vk::ext_storage_class(/* Private */ 6)]] static int kept = -5;

struct Tally { float unused; int2 counts[2]; };
groupshared Tally tally;

[numthreads(4, 1, 1)] void main(uint id : SV_GroupIndex) {
    tally.counts[id & 1] = 0;
    GroupMemoryBarrierWithGroupSync();
    least(Out[0], vk::DeviceScope, 0, In[0] + (int)id);
    outer(Out[1], In[0] + 4 - (id == 0)); // on the buffer itself, through two calls
    add(tally.counts[In[1] - 1].y, vk::WorkgroupScope, 0, (int)id);
    InterlockedMax(tally.counts[0].x, (int)id);
    GroupMemoryBarrierWithGroupSync();
    if (id)
        return;
    Out[2] = tally.counts[1].y;
    Out[15] = tally.counts[0].x;

    Record record = {In[0], 1, 2, 3, true};
    Out[3] = 100 * split(2.25, record.parts[In[1]]);
    Out[4] = 100 * split(In[0] - 0.75, record.parts[0]);
    Out[5] = 100 * record.parts[0];
    Out[6] = record.flag ? record.parts[2] : 0;

    Byte bytes[3] = {NINE, NINE, resize<Byte>((uint)In[2])};
    Out[7] = resize<uint>(bytes[In[1]]); // 300 - 256
    Out[8] = key_of(record);
    Out[9] = resize<uint>(In[0] < 0 ? NINE : bytes[2]);

    Carried carried = add_with_carry(In[0], 12);
    Out[10] = carried.sum;
    Out[11] = carried.carry * groups.x;

    int2 pair = 0;
    store(address_of(pair.y), In[2]);
    Out[12] = load(pair).y + pair.x;

    define_integer(32, 1);
    Out[13] = as_int(count_bits(In[1] + 1));
    Out[14] = kept;
}
