// Images and samplers, by the addressing and filtering rules of the OpenCL specification.
// The picture's red channel is    1  2  3  4
//                                 5  6  7  8
// LAUNCH: --global 1 --local 1 --arg picture=4x2:1,0,0,1,2,0,0,1,3,0,0,1,4,0,0,1,5,0,0,1,6,0,0,1,7,0,0,1,8,0,0,1 \
//     --arg numbers=2x1:1,2,3,4,5,6,7,4000000000 --arg given=linear,repeat --arg copy=zeros:2x1 --arg out=zeros:11 \
//     --print out --print copy
// EXPECT: 7 4 0 2 4.5 2.5 3 8 4 2 4.5
// EXPECT: 8 10 12 4000000000 0 0 0 0
// TOLERANCE: 1e-6

constant sampler_t EDGE = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void images(read_only image2d_t picture, read_only image2d_t numbers, sampler_t given, write_only image2d_t copy,
                   global float *out) {
    const sampler_t border = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
    const sampler_t repeat = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST;
    const sampler_t mirror = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_MIRRORED_REPEAT | CLK_FILTER_NEAREST;
    const sampler_t linear = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
    int zero = get_global_id(0);
    out[0] = read_imagef(picture, (int2)(2, zero + 1)).x;
    out[1] = read_imagef(picture, EDGE, (int2)(9, zero - 3)).x;
    out[2] = read_imagef(picture, border, (int2)(4, zero)).x;
    out[3] = read_imagef(picture, repeat, (float2)(1.3f, zero + 0.1f)).x;
    out[4] = read_imagef(picture, linear, (float2)(2.0f, zero + 1.0f)).x;
    out[5] = read_imagef(picture, given, (float2)(zero, 0.25f)).x;
    out[6] = read_imagef(picture, mirror, (float2)(1.3f, zero + 0.1f)).x;
    out[7] = read_imagef(picture, EDGE, (float2)(3.9f, zero + 1.5f)).x;
    out[8] = get_image_width(picture);
    out[9] = get_image_dim(picture).y;
    out[10] = read_imagef(picture, given, (float2)(zero, 0.0f)).x;
    uint4 first = read_imageui(numbers, EDGE, (int2)(zero, 0)), second = read_imageui(numbers, EDGE, (int2)(1, zero));
    write_imageui(copy, (int2)(zero, 0), second + (uint4)(first.xyz + 2, 0));
}
