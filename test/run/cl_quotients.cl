// A constant zero in a quotient or remainder keeps NaN and the sign of zero.
// LAUNCH: --global 1 --local 1 --arg in=0,-1,inf,nan --arg out=zeros:15 --print out
// EXPECT: 1 0x80000000 1  1 0x80000000 0xbf800000  1 1 0xbf800000  1 0x80000000 1  1 0x7f800000 1
kernel void quotients(global const float *in, global uint *out) {
    float zero = in[0], minus_one = in[1], huge = in[2];
    out[0] = isnan(0.0f / zero);
    out[1] = as_uint(0.0f / minus_one);
    out[2] = isnan(0.0f / in[3]);
    float3 mixed = (float3)(0, 0, 1) / (float3)(zero, minus_one, minus_one);
    out[3] = isnan(mixed.x);
    out[4] = as_uint(mixed.y);
    out[5] = as_uint(mixed.z);
    out[6] = isnan(fmod(0.0f, zero));
    out[7] = isnan(fmod(minus_one, 0.0f));
    out[8] = as_uint(fmod(minus_one, huge));
    out[9] = isnan(0.0 / (double)zero);
    out[10] = as_ulong(0.0 / (double)minus_one) >> 32;
    out[11] = fmod((double)minus_one, (double)huge) == -1;
    float named = -0.0f;
    out[12] = isnan(named / zero);
    out[13] = as_uint(minus_one / named);
    out[14] = isnan(fmod(minus_one, named));
}
