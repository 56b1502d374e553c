// What DXIL and Vulkan compute as pairs of words; test/opencl/device_needs.test checks that they do.
// LAUNCH: --global 4 --arg x=0xfedcba9876543210,0x1ffffffff,0xffffffff,0x8000000000000001,0x7fffffff80000000,0x7fffffff80000001,0x5,0x5 \
//   --arg y=37,-7,0,1000,32,3,13,-2147483648 --arg out=zeros:68 --print out
// EXPECT: 18364758553082999311 18364758535903130129 17134975606856601072 14593424210308104192 133621204 \
//   18446744073708955092 15823207138781970944 18446744073709477050 2 8589934591 8589934591 0 1985229328 \
//   2295594818061633090 17708874345120907916 1985229327 81985529216486889 9223372041149743104 9223372041149743102 \
//   9223372041149743103 4294967295 4294967295 4294967295 137438953440 0 9 4294967295 4294967295 4294967 295 \
//   536870926 4294967295 0 4294966295 18446744069414584321 18446744073709551615 13835058053134680064 \
//   9223372036854775808 2147483647 2147483647 18446744004990074880 8388607 11 9223372034707292160 \
//   9223372034707292161 715827882 2 1152921504338411520 9223372008937488388 1073741824 9223372034707292163 10 0 25 \
//   40960 0 0 160 0 12 5 5 0 5 5 200 0 18446744071562067973
kernel void pairs(global const ulong2 *x, global const int2 *y, global ulong *out) {
    size_t i = get_global_id(0);
    ulong a = x[i].x, b = x[i].y, folded = a;
    int n = y[i].x, d = y[i].y;
    for (size_t k = 0; k < n % 5; k++)
        folded = folded * 3 + b;
    out += 17 * i;
    out[0] = a + b;
    out[1] = a - b;
    out[2] = a * b;
    out[3] = a << n;
    out[4] = a >> n;
    out[5] = (long)a >> n;
    out[6] = (x[i] << 5).x;
    out[7] = (long)a >> 40;
    out[8] = (a < b) + 2 * ((long)a < (long)b) + 4 * (a == b) + 8 * ((long)a >= d);
    out[9] = min(a, b);
    out[10] = max((long)a, (long)b);
    out[11] = (ulong)(uint)a / d;
    out[12] = (ulong)(uint)a % d;
    out[13] = a / 8 + a % 16;
    out[14] = folded;
    out[15] = mul_hi((uint)a, (uint)b);
    out[16] = as_ulong(as_uint2(a ^ d).yx.yx) | (b & 0xff00000000);
}
