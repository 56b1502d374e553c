// Each way to store parts of words gives the same bytes, with neighbours storing at once.
// LAUNCH: --global 3 --arg bytes=zeros:20 --arg shorts=zeros:12 --print bytes --print shorts
// EXPECT: 0 1 2 3 10 11 12 13 20 21 22 23 0 1 2 0 0 0 0 0
// EXPECT: 0 5 10 15 20 25 0 1 2 3 0 0
// LAUNCH: --global 3 --arg bytes=zeros:20 --arg shorts=zeros:12 --print bytes --print shorts --narrowest-store 16
// EXPECT: 0 1 2 3 10 11 12 13 20 21 22 23 0 1 2 0 0 0 0 0
// EXPECT: 0 5 10 15 20 25 0 1 2 3 0 0
// LAUNCH: --global 3 --arg bytes=zeros:20 --arg shorts=zeros:12 --print bytes --print shorts --narrowest-store 8 --push-constants
// EXPECT: 0 1 2 3 10 11 12 13 20 21 22 23 0 1 2 0 0 0 0 0
// EXPECT: 0 5 10 15 20 25 0 1 2 3 0 0
kernel void fill(global uchar *restrict bytes, global short *shorts) {
    int i = get_global_id(0);
    vstore4((uchar4)(0, 1, 2, 3) + (uchar)(10 * i), 0, bytes + 4 * i);
    bytes[12 + i] = bytes[4 * i] / 10;
    vstore2((short2)(0, 5) + (short)(10 * i), i, shorts);
    shorts[7 + i] = i + 1;
}
