// The intrinsics that reinterpret, pack and sum bits. `Zero` is 0 at run time, and FOLDED makes it a constant.
// LAUNCH: -T cs_6_6 -enable-16bit-types --global 1 --arg Zero=0 --arg Out=zeros:49 --print Out
// EXPECT: 0xbf800000 0x80000000 0x7f800000 0x40490fdb 0 0xc0040000 0x3fc00000 0xbc00 0xffffbc00 0x40000000 \
//     0x3c00 0xfc00 1 0xc0000000 0x33800000 0x7f800000 0 4 0xffffffff 0 1 5 9 13 260100 0xffff8282 0x41400000 \
//     0xffffff80 0x7f 0xffffffff 1 0x80 0x7f 0xff 1 0xffffff80 0x7f 0xffffffff 1 0x80 0x7f 0xff 1 \
//     0x2cff05d4 0x2cff05d4 0x7fff0580 0xff000500 0x7fff0580 0xff000500
// LAUNCH: -T cs_6_6 -enable-16bit-types -D FOLDED --global 1 --arg Out=zeros:49 --print Out
// EXPECT: 0xbf800000 0x80000000 0x7f800000 0x40490fdb 0 0xc0040000 0x3fc00000 0xbc00 0xffffbc00 0x40000000 \
//     0x3c00 0xfc00 1 0xc0000000 0x33800000 0x7f800000 0 4 0xffffffff 0 1 5 9 13 260100 0xffff8282 0x41400000 \
//     0xffffff80 0x7f 0xffffffff 1 0x80 0x7f 0xff 1 0xffffff80 0x7f 0xffffffff 1 0x80 0x7f 0xff 1 \
//     0x2cff05d4 0x2cff05d4 0x7fff0580 0xff000500 0x7fff0580 0xff000500
// SKIP: opencl: PoCL has no halves
#ifdef FOLDED
static const uint Zero = 0;
#else
uint Zero;
#endif
RWStructuredBuffer<uint> Out;

static uint at;
void put(uint x) { Out[at++] = x; }
void put4(uint4 v) { put(v.x), put(v.y), put(v.z), put(v.w); }

[numthreads(1, 1, 1)]
void main() {
    float one = Zero + 1;
    put(asuint(-one));
    put(asint(asfloat(Zero | 0x80000000)));
    put(asuint(abs(asfloat(Zero | 0xff800000))));
    put(asuint(3.14159265 * one));
    uint low, high;
    asuint(-2.5L * one, low, high);
    put(low), put(high);
    put(asuint((float)asdouble(Zero, 0x3ff80000)));
    put(asuint16((half)-one));
    put(asint16((half)-one));
    put(asuint((float)asfloat16((uint16_t)(Zero | 0x4000))));

    put(f32tof16(one));
    put(f32tof16(asfloat(Zero | 0xff800000)));
    put(f32tof16(one / 16777216));
    put(asuint(f16tof32(Zero | 0xabcdc000))); // the high half is ignored
    put(asuint(f16tof32(Zero | 1)));
    put(asuint(f16tof32(Zero | 0x7c00)));

    put4(AddUint64(uint4(0xffffffff, 1, 0xfffffffe, 0xffffffff) + Zero, uint4(1, 2, 1, 1)));
    // The reference is the bytes 1, 2, 0 and 4, and its 0 is left out of each sum.
    put4(msad4(Zero | 0x04000201, uint2(0x04030201, 0x08070605), uint4(1, 2, 3, 4)));
    put(dot4add_u8packed(~Zero, 0xffffffff, 0));
    put(dot4add_i8packed(Zero | 0x80807f01, 0x7f7f0302, 3));
    put(asuint(dot2add(half2(one, 2), half2(3, 4), 1)));

    uint bytes = Zero | 0x01ff7f80;
    put4(unpack_s8s32(bytes));
    put4(unpack_u8u32(bytes));
    put4(unpack_s8s16(bytes));
    put4(unpack_u8u16(bytes));
    int4 wide = int4(-300, 5, -1, 300) + Zero;
    put(pack_s8(wide));
    put(pack_u8((uint4)wide));
    put(pack_clamp_s8(wide));
    put(pack_clamp_u8(wide));
    put(pack_clamp_s8((int16_t4)wide));
    put(pack_clamp_u8((int16_t4)wide));
}
