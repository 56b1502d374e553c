// A saturated conversion gives 0 for NaN and the nearest value for all else, in every rounding mode.
// LAUNCH: -E from_float --global 1 --arg x=nan,inf,-inf,2.5,-2.5,3e9,2147483520,255.5 --arg out=zeros:7 --print out
// EXPECT: 0 127 -128 2 -2 127 127 127  0 255 0 3 0 255 255 255  0 32767 -32768 2 -3 32767 32767 255 \
//         0 2147483647 -2147483648 2 -2 2147483647 2147483520 256  0 4294967295 0 2 0 3000000000 2147483520 255 \
//         0 9223372036854775807 -9223372036854775808 3 -2 3000000000 2147483520 256  0 -1 0 2 0 3000000000 2147483520 255
// LAUNCH: -E from_double --global 1 --arg x=nan,inf,-1e300,2147483646.5 --arg out=zeros:5 --print out
// EXPECT: 0 65535 0 65535  0 2147483647 -2147483648 2147483646  0 4294967295 0 2147483647 \
//         0 9223372036854775807 -9223372036854775808 2147483646  0 -1 0 2147483646
// LAUNCH: -E scalars --global 1 --arg x=nan --arg out=9,9,9,9,9 --print out
// EXPECT: 0 0 0 0 0

kernel void from_float(global const float8 *x, global long8 *out) {
    out[0] = convert_long8(convert_char8_sat(*x));
    out[1] = convert_long8(convert_uchar8_sat_rtp(*x));
    out[2] = convert_long8(convert_short8_sat_rtn(*x));
    out[3] = convert_long8(convert_int8_sat_rte(*x));
    out[4] = convert_long8(convert_uint8_sat_rtz(*x));
    out[5] = convert_long8_sat_rtp(*x);
    out[6] = as_long8(convert_ulong8_sat(*x));
}

kernel void from_double(global const double4 *x, global long4 *out) {
    out[0] = convert_long4(convert_ushort4_sat(*x));
    out[1] = convert_long4(convert_int4_sat_rte(*x));
    out[2] = convert_long4(convert_uint4_sat_rtp(*x));
    out[3] = convert_long4_sat_rtn(*x);
    out[4] = as_long4(convert_ulong4_sat(*x));
}

kernel void scalars(float x, global long *out) {
    out[0] = convert_int_sat(x);
    out[1] = convert_uchar_sat_rte(x);
    out[2] = convert_ulong_sat(x);
    out[3] = convert_short_sat((double)x);
    out[4] = convert_int_sat(NAN);
}
