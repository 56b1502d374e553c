// 16-bit values take two bytes in raw and structured buffers, and matrices of them keep their order.
// LAUNCH: -T cs_6_2 -enable-16bit-types --global 1 --arg Raw=131073,262147,393221,524295 \
//   --arg Items={1,2,3,4},{5,6,7,8} --arg Out=zeros:8 --arg RawOut=zeros:2 --print Out --print RawOut
// EXPECT: 2 3 6 6 7 8 4 6
// EXPECT: 131072 262147
// SKIP: opencl: PoCL has no half
struct Item { uint16_t a; uint16_t b[3]; };
ByteAddressBuffer Raw;
StructuredBuffer<Item> Items;
RWStructuredBuffer<uint> Out;
RWByteAddressBuffer RawOut;

[numthreads(1, 1, 1)]
void main(uint id : SV_GroupIndex) {
    Out[0] = Raw.Load<uint16_t>(2);
    Out[1] = Raw.Load<uint16_t2x3>(0)._12;
    Out[2] = Raw.Load<Item>(8).b[id];
    for (uint i = 0; i < 3; i++)
        Out[3 + i] = Items[1].b[i];
    Out[6] = Items[0].b[2];
    Out[7] = sizeof(half3);
    RawOut.Store(2, Raw.Load<uint16_t3>(2));
}
