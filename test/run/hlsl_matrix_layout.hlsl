// Orientation decides where a matrix's components lie in raw, structured and constant buffers.
// LAUNCH: -T cs_6_0 --global 1 --arg Raw=float:1,2,3,4,5,6,7,8 --arg Mixed={1,2,3,4,5,6,7,8} \
//   --arg Index=1 --arg Out=zeros:20 --arg RawOut=float:zeros:6 --print Out --print RawOut
// EXPECT: 1 3 5 2 4 6 3 22 28 4 6 -2 4 9 6 2 1 3 5 2
// EXPECT: 10 40 20 50 30 60
// SKIP: opencl: it would add nothing
struct Holder { row_major float2x2 by_row; };
struct Words { float4 low, high; };
ByteAddressBuffer Raw;
StructuredBuffer<Words> Mixed;
RWStructuredBuffer<float> Out;
RWByteAddressBuffer RawOut;
cbuffer Constants { uint Index; };

[numthreads(1, 1, 1)]
void main() {
    float2x3 m = Raw.Load<float2x3>(0); // column by column
    for (uint i = 0; i < 6; i++)
        Out[i] = m[i / 3][i % 3];
    Out[6] = Raw.Load<Holder>(0).by_row._21;
    float2 product = mul(m, float3(1, 2, 3));
    Out[7] = product.x;
    Out[8] = product.y;
    Out[9] = m[Index].y;
    Out[10] = transpose(m)._m21;
    Out[11] = determinant((float2x2)m);
    float2x2 square = (float2x2)Mixed[0].low; // a cast goes row by row
    Out[12] = square._m11;
    square[Index][Index - 1] = 9;
    Out[13] = square._21;
    square._m00_m11 = Mixed[0].high.yx;
    Out[14] = square[0][0];
    Out[15] = square[0][1];
    float3 row = mul(float2(1, 0), m);
    Out[16] = row.x;
    Out[17] = row.y;
    Out[18] = row.z;
    Out[19] = mul(2, m)._11;
    RawOut.Store(0, float2x3(10, 20, 30, 40, 50, 60));
}
