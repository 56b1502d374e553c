// The weights are quarters, which every texture unit has exactly.
// LAUNCH: --hardware-samplers --push-constants --global 1 --arg image=2x2:0,0,0,1,4,0,0,1,8,0,0,1,16,0,0,1 \
//   --arg given=linear,repeat --arg other=point,clamp,unnormalized --arg 'places={0.375,0.25,0,0.25}' --arg pick=1 \
//   --arg out=zeros:5 --print out
// EXPECT: 7 2 1 2 16
// TOLERANCE: 1e-5
constant sampler_t TEXELS = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
constant sampler_t BORDER = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;

typedef struct Places {
    float2 at[2];
} Places;

kernel void filter(read_only image2d_t image, sampler_t given, sampler_t other, Places places, int pick,
                   global float *out) {
    out[0] = read_imagef(image, TEXELS, (float2)(1, 1)).x;
    out[1] = read_imagef(image, BORDER, (float2)(2, 0.5f)).x;
    out[2] = read_imagef(image, given, places.at[0]).x;
    out[3] = read_imagef(image, given, places.at[pick]).x;
    out[4] = read_imagef(image, other, (float2)(1, 1)).x;
}
