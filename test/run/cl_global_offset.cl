// LAUNCH: --global 2,2 --local 1,2 --offset 5,30 --arg out=zeros:4 --print out
// EXPECT: 3005 3006 3105 3106
kernel void ids(global int *out) {
    size_t x = get_global_id(0), y = get_global_id(1);
    out[(y - get_global_offset(1)) * 2 + x - get_global_offset(0)] = y * 100 + x;
}
