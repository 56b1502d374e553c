// Filters, address modes and gathers, by Direct3D's rules. The picture is    1  2  3  4
//                                                                            5  6  7  8
// LAUNCH: --global 1 --arg Picture=4x2:1,2,3,4,5,6,7,8 --arg Volume=2x1x2:0,10,20,40 --arg Layers=1x1x3:7,8,9 \
//     --arg Sky=1x1x6:1,2,3,4,5,6 --arg Numbers=-5,6,-7,8 --arg Point=nearest,clamp --arg Linear=linear,clamp \
//     --arg Repeat=linear,repeat --arg Mirror=nearest,mirror --arg Border=linear,border --arg Written=zeros:2x2 \
//     --arg Counts=zeros:2 --arg Out=zeros:23 --print Out --print Written --print Counts
// EXPECT: 7 4 4.5 2.5 3 0.5 6 7 3 2 8 0 17.5 8 9 4 5 -7 0 4 2 3 2
// EXPECT: 0 0 1.5 -2 0 0 0 0
// EXPECT: 0 12
// TOLERANCE: 1e-6

Texture2D<float> Picture;
Texture3D<float> Volume;
Texture2DArray<float> Layers;
TextureCube<float> Sky;
Buffer<int2> Numbers;
SamplerState Point, Linear, Repeat, Mirror, Border;
RWTexture2D<float2> Written;
RWBuffer<uint> Counts;
RWStructuredBuffer<float> Out;

[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex) {
    uint at = zero;
    Out[at++] = Picture.SampleLevel(Point, float2(0.6, 0.7), 0);
    Out[at++] = Picture.SampleLevel(Point, float2(3, -1), 0);
    Out[at++] = Picture.SampleLevel(Linear, float2(0.5, 0.5), 0);
    Out[at++] = Picture.SampleLevel(Repeat, float2(0, 0.25), 0);
    Out[at++] = Picture.SampleLevel(Mirror, float2(1.3, 0.25), 0);
    Out[at++] = Picture.SampleLevel(Border, float2(0, 0.25), 0);
    float4 gathered = Picture.GatherRed(Linear, float2(0.5, 0.5));
    for (uint i = 0; i < 4; i++)
        Out[at++] = gathered[i];
    Out[at++] = Picture.SampleLevel(Point, float2(0.6, 0.2), 0, int2(1, 1));
    Out[at++] = Picture.Load(int3(4 + zero, 0, 0));
    Out[at++] = Volume.SampleLevel(Linear, 0.5, 0);
    Out[at++] = Layers.SampleLevel(Point, float3(0, 0, 1.4), 0);
    Out[at++] = Layers.SampleLevel(Point, float3(0, 0, 7), 0);
    Out[at++] = Sky.SampleLevel(Point, float3(0.1, -1, 0.2), 0);
    Out[at++] = Sky.SampleLevel(Point, float3(0.1, 0.3, 2), 0);
    Out[at++] = Numbers[1].x;
    Out[at++] = Numbers[2 + zero].y;
    uint width, height, layers;
    Picture.GetDimensions(width, height);
    Out[at++] = width;
    Out[at++] = height;
    Layers.GetDimensions(width, height, layers);
    Out[at++] = layers;
    Numbers.GetDimensions(width);
    Out[at++] = width;

    Written[uint2(1, 0)] = float2(1.5, -2);
    Written[uint2(2 + zero, 0)] = 9;
    InterlockedAdd(Counts[1], 5);
    InterlockedAdd(Counts[1], 7);
}
