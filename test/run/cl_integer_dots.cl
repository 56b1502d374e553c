// The bytes are 1, 2, 3, 0xff and 2, 2, 0xfe, 0x80.
// LAUNCH: --global 1 --arg in=0xff030201,0x80fe0202 --arg out=zeros:11 --print out
// EXPECT: 33408 128 -32640 640 33408 640 228 2147483647 -2147483648 -1 -32540
#pragma OPENCL EXTENSION cl_khr_integer_dot_product : enable

kernel void dots(global const uint *in, global int *out) {
    uint a = in[0], b = in[1];
    out[0] = dot_4x8packed_uu_uint(a, b);
    out[1] = dot_4x8packed_ss_int(a, b);
    out[2] = dot_4x8packed_us_int(a, b);
    out[3] = dot_4x8packed_su_int(a, b);
    out[4] = dot(as_uchar4(a), as_uchar4(b));
    out[5] = dot(as_char4(a), as_uchar4(b));
    out[6] = dot_acc_sat_4x8packed_ss_int(a, b, 100);
    out[7] = dot_acc_sat_4x8packed_su_int(a, b, INT_MAX - 5);
    out[8] = dot_acc_sat_4x8packed_us_int(a, b, INT_MIN + 5);
    out[9] = dot_acc_sat_4x8packed_uu_uint(a, b, UINT_MAX - 5);
    out[10] = dot_acc_sat(as_uchar4(a), as_char4(b), 100);
}
