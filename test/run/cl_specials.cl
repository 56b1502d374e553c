// OpenCL C keeps NaN, infinity and the sign of zero. `in` holds the bits of infinity, minus zero and a NaN.
// LAUNCH: --global 1 --local 1 --arg in=0x7f800000,0x80000000,0x7fc00000 --arg out=zeros:7 --print out
// EXPECT: 1 1 0 0x80000000 1 1 0
kernel void specials(global const uint *in, global uint *out) {
    float huge = as_float(in[0]), zero = as_float(in[1]), unordered = as_float(in[2]);
    out[0] = isnan(huge - huge);
    out[1] = isnan(0.0f * huge);
    out[2] = as_uint(zero + 0.0f);
    out[3] = as_uint(zero * 1.0f);
    out[4] = !(unordered < huge);
    out[5] = isnan((double)huge * 0.0);
    out[6] = as_ulong((double)zero + 0.0) >> 32;
}
