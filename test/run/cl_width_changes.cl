// An integer that is narrowed and widened again, or widened twice.
// LAUNCH: --global 1 --arg wide=0x1234f6f8,0x81 --arg words=zeros:7 --arg halves=zeros:3 --arg lanes=zeros:2 \
//         --print words --print halves --print lanes
// EXPECT: 248 63224 -8 -2312 0 65409 1
// EXPECT: 248 -8 129
// EXPECT: 248 129 63224 129

kernel void widths(global const ulong *wide, global int *words, global short *halves, global uint2 *lanes) {
    ulong x = wide[0];
    char byte = wide[1];
    words[0] = (uchar)x;
    words[1] = (ushort)x;
    words[2] = (char)x;
    words[3] = (short)x;
    words[4] = (uchar)get_global_id(0);
    words[5] = (ushort)(short)byte;
    words[6] = (bool)(uchar)x;
    halves[0] = (uchar)(uint)x;
    halves[1] = (char)x;
    halves[2] = (uchar)(byte + words[4]);
    ulong2 both = vload2(0, wide);
    lanes[0] = convert_uint2(convert_uchar2(both));
    lanes[1] = convert_uint2(convert_ushort2(both));
}
