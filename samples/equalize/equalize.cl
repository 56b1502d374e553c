// Histogram equalization of 8-bit pixels, in three kernels. host.h has what the two hosts share.
#define LEVELS 256

kernel void count(global const uchar4 *pixels, global uint *histogram) {
    local uint own[LEVELS];
    for (size_t level = get_local_id(0); level < LEVELS; level += get_local_size(0))
        own[level] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    uchar4 four = pixels[get_global_id(0)];
    atomic_inc(own + four.x);
    atomic_inc(own + four.y);
    atomic_inc(own + four.z);
    atomic_inc(own + four.w);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (size_t level = get_local_id(0); level < LEVELS; level += get_local_size(0))
        atomic_add(histogram + level, own[level]);
}

// One work-item for each level.
kernel void accumulate(global const uint *histogram, global uchar *curve, uint total) {
    uint sum = 0;
    for (size_t level = 0; level <= get_global_id(0); level++)
        sum += histogram[level];
    curve[get_global_id(0)] = sum * (LEVELS - 1) / total;
}

kernel void apply(global uchar *pixels, constant uchar *curve) {
    uchar4 four = vload4(get_global_id(0), pixels);
    vstore4((uchar4)(curve[four.x], curve[four.y], curve[four.z], curve[four.w]), get_global_id(0), pixels);
}
