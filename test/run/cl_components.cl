// Work-items that set different components of one vector keep each other's.
// LAUNCH: --global 4 --local 4 --arg whole=zeros:1 --arg pairs=zeros:1 --arg bytes=zeros:1 --arg odd=zeros:1 \
//     --arg out=zeros:1 --print whole --print pairs --print bytes --print odd --print out
// EXPECT: 1 2 3 4
// EXPECT: 6 8 5 7
// EXPECT: 10 11 12 13
// EXPECT: 1 2 3 ?
// EXPECT: 20 21 22 23

kernel void components(global float4 *whole, global int4 *pairs, global uchar4 *bytes, global int4 *odd, global int4 *out) {
    local int4 shared;
    int id = get_local_id(0);
    global int3 *three = (global int3 *)odd;
    if (id == 0) {
        whole->x = 1;
        pairs->zx = (int2)(5, 6);
        three->lo = (int2)(1, 2);
    } else if (id == 1) {
        whole->y += 2;
        pairs->odd = (int2)(8, 7);
    } else if (id == 2) {
        whole->hi.x = 3;
        three->z = 3;
    } else {
        whole->s3 = 4;
    }
    (*bytes)[id] = 10 + id;
    shared[id] = 20 + id;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id == 0)
        *out = shared;
}
