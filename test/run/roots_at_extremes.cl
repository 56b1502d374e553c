// A refined estimate of a reciprocal root would give NaN at zero and at infinity.
// LAUNCH: -cl-unsafe-math-optimizations --global 2 --arg in=0,0x7f800000 --arg out=zeros:2 --print out
// EXPECT: 0x7f800000 0
kernel void roots(global const uint *in, global uint *out) {
    out[get_global_id(0)] = as_uint(rsqrt(as_float(in[get_global_id(0)])));
}
