// Beyond the edge, CLK_ADDRESS_CLAMP gives transparent black, or opaque black if the image has no alpha.
// LAUNCH: --job Inputs/borders.yaml --local 1 --print out
// EXPECT: 0 0 0 0  0 0 0 1  0 0 0 1  0.5 1 1.5 2  4 0 0 1  0 0 0 0
// LAUNCH: --global 1 --local 1 --arg colour=1x1:1,2,3,4 --arg red=1x1:8,0,0,2 --arg pairs=1x1:5,6,7,8 --arg out=zeros:6 \
//         --print out
// EXPECT: 0 0 0 0  0 0 0 0  0 0 0 0  0.5 1 1.5 2  4 0 0 1  0 0 0 0
// SKIP: opencl: PoCL 6 gives these formats a transparent border

constant sampler_t nearest = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
constant sampler_t linear = CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;

kernel void borders(read_only image2d_t colour, read_only image2d_t red, read_only image2d_t pairs, global float4 *out) {
    int before = (int)get_global_id(0) - 1;
    out[0] = read_imagef(colour, nearest, (int2)(before, 0));
    out[1] = read_imagef(red, nearest, (int2)(0, -before));
    out[2] = convert_float4(read_imagei(pairs, nearest, (int2)(before, before)));
    out[3] = read_imagef(colour, linear, (float2)(0, 0.5f));
    out[4] = read_imagef(red, linear, (float2)(0.5f, 1));
    out[5] = read_imagef(colour, nearest, (float2)(1e9f, 0));
}
