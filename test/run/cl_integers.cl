// Integer functions, conversions and selections, where their definitions have edges.
// LAUNCH: --global 1 --local 1 --arg i=2147483647,-2147483648,-7,3,0 --arg f=2.5,-2.5,3e10,300.7 --arg out=zeros:30 \
//     --arg wide=zeros:5 --print out --print wide
// EXPECT: 2147483647 -2147483648 1073741825 -2 10 1 30 32 30 -49 -21 127 255 0 2 -2 3 -3 2147483647 255 3 -7 3 \
//     -1 0 1 -2 -1 -7 196609
// EXPECT: 4611686014132420609 -1 62 30000001024 9223372036854775807

kernel void integers(global const int *i, global const float *f, global int *out, global long *wide) {
    int most = i[0], least = i[1], minus_seven = i[2], three = i[3], zero = i[4];
    *out++ = add_sat(most, three);
    *out++ = sub_sat(least, three);
    *out++ = hadd(most, three);
    *out++ = rhadd(minus_seven, three);
    *out++ = abs_diff(minus_seven, three);
    *out++ = mul_hi(most, three);
    *out++ = clz(three);
    *out++ = clz(zero);
    *out++ = popcount(minus_seven);
    *out++ = rotate(minus_seven, three);
    *out++ = mul24(minus_seven, three);
    *out++ = mad_sat((char)(three * 20), (char)three, (char)zero);
    *out++ = convert_uchar_sat(most);
    *out++ = convert_ushort_sat(minus_seven);
    *out++ = convert_int_rte(f[0]);
    *out++ = convert_int(f[1]);
    *out++ = convert_int_rtp(f[0]);
    *out++ = convert_int_rtn(f[1]);
    *out++ = convert_int_sat(f[2]);
    *out++ = convert_uchar_sat_rte(f[3]);
    *out++ = clamp(most, minus_seven, three);
    // A vector's selection looks at the top bit, and a scalar's at any.
    int2 chosen = select((int2)three, (int2)minus_seven, (int2)(least, three));
    *out++ = chosen.x;
    *out++ = chosen.y;
    int2 compared = (int2)(three, zero) > zero;
    *out++ = compared.x;
    *out++ = compared.y;
    *out++ = any((int2)(three, minus_seven));
    *out++ = minus_seven / three;
    *out++ = minus_seven % three;
    *out++ = shuffle((int4)(most, least, minus_seven, three), (uint2)(three + 3, zero)).x;
    *out++ = upsample((short)three, (ushort)(zero + 1));

    *wide++ = (long)most * most;
    *wide++ = mul_hi((long)minus_seven, (long)most);
    *wide++ = clz((long)three);
    *wide++ = convert_long(f[2]);
    *wide++ = add_sat(LONG_MAX, (long)three);
}
