// Doubles near 2^64 lie 2,048 apart, and those near 2^63 below it 1,024.
// LAUNCH: --global 1 --arg in=0xffffffffffffcca7 --arg out=zeros:4 --print out
// EXPECT: 0xffffffffffffc800 0xffffffffffffc800 0xffffffffffffd000 0x7fffffffffffe800

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void test(global const ulong *in, global ulong *out) {
    out[0] = convert_double_rtn(*in);
    out[1] = convert_double_rtz(*in);
    out[2] = convert_double_rtp(*in);
    out[3] = -convert_double_rtn(-(long)(*in / 2));
}
