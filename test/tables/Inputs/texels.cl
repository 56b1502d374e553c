kernel void shade(read_only image2d_t image, sampler_t sampler, global uchar *out) {
    out[get_global_id(0)] = read_imagef(image, sampler, (float2)0.5f).x;
}
