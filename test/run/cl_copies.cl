// Asynchronous copies, with a stride too, and halves in memory under each rounding mode.
// 1.00146484375 lies halfway between the halves 0x3c01 and 0x3c02.
// LAUNCH: --global 4 --local 4 --arg in=1,2,3,4,5,6,7,8,9,10,11,12 --arg out=zeros:6 --arg x=1.00146484375,-70000 \
//     --arg bits=zeros:8 --arg widened=zeros:2 --arg pairs=zeros:4 --print pairs --print out --print bits --print widened
// EXPECT: 1 3 3 5 5 7 7 9
// EXPECT: 11 9 7 5 3 1
// EXPECT: 0x3c02 0x3c01 0x3c02 0x3c01 0xfc00 0xfbff 0xfbff 0xfc00
// EXPECT: 1.001953125 -65504
// TOLERANCE: 1e-7

kernel void copies(global const int *in, global int *out, global const float *x, global ushort *bits, global float *widened,
                   global uint2 *pairs) {
    local int forwards[6], backwards[6];
    int id = get_local_id(0);
    event_t arrived = async_work_group_strided_copy(forwards, in, 6, 2, 0);
    wait_group_events(1, &arrived);
    for (int i = id; i < 6; i += 4)
        backwards[i] = forwards[5 - i];
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t left = async_work_group_copy(out, backwards, 6, 0);
    wait_group_events(1, &left);

    vstore2(vload2(0, forwards) + 2 * id, id, (global int *)pairs);

    if (id >= 2)
        return;
    global half *halves = (global half *)bits + 4 * id;
    vstore_half(x[id], 0, halves);
    vstore_half_rtz(x[id], 1, halves);
    vstore_half_rtp(x[id], 2, halves);
    vstore_half_rtn(x[id], 3, halves);
    widened[id] = vload_half(2, halves);
}
