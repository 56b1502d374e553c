// Six kernels as their authors would write them. ported.hlsl has the same six.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define GROUP(x, y) kernel __attribute__((reqd_work_group_size(x, y, 1))) void
#define TILE 16

GROUP(64, 1) saxpy(global const float *restrict x, global float *restrict y, float a, uint count) {
    size_t i = get_global_id(0);
    if (i < count)
        y[i] += a * x[i];
}

GROUP(TILE, TILE) product(global const float *restrict a, global const float *restrict b, global float *restrict c, uint n) {
    local float left[TILE][TILE], right[TILE][TILE];
    uint x = get_local_id(0), y = get_local_id(1), column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (uint start = 0; start < n; start += TILE) {
        left[y][x] = a[row * n + start + x];
        right[y][x] = b[(start + y) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
        for (uint k = 0; k < TILE; k++)
            sum += left[y][k] * right[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[row * n + column] = sum;
}

GROUP(256, 1) reduction(global const float *restrict values, global float *restrict sums, uint count) {
    local float partial[256];
    uint own = get_local_id(0);
    size_t i = get_global_id(0);
    partial[own] = i < count ? values[i] : 0;
#pragma unroll
    for (uint distance = 128; distance; distance /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (own < distance)
            partial[own] += partial[own + distance];
    }
    if (own == 0)
        sums[get_group_id(0)] = partial[0];
}

GROUP(256, 1) histogram(global const uchar *restrict bytes, global uint *restrict bins) {
    local uint counts[256];
    uint own = get_local_id(0);
    counts[own] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    uchar4 four = vload4(get_global_id(0), bytes);
    atomic_inc(counts + four.x);
    atomic_inc(counts + four.y);
    atomic_inc(counts + four.z);
    atomic_inc(counts + four.w);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(bins + own, counts[own]);
}

constant sampler_t SMOOTH = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

GROUP(8, 8) filter(read_only image2d_t source, write_only image2d_t target, float2 texel) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float2 corner = convert_float2(at) * texel;
    float4 sum = read_imagef(source, SMOOTH, corner) + read_imagef(source, SMOOTH, corner + (float2)(texel.x, 0)) +
                 read_imagef(source, SMOOTH, corner + (float2)(0, texel.y)) + read_imagef(source, SMOOTH, corner + texel);
    write_imagef(target, at, sum * 0.25f);
}

GROUP(64, 1) halves(global const half *restrict rows, global const half *restrict column, global half *restrict out, uint fours) {
    uint row = get_global_id(0);
    half4 sum = 0;
    for (uint k = 0; k < fours; k++)
        sum += vload4(row * fours + k, rows) * vload4(k, column);
    out[row] = sum.x + sum.y + sum.z + sum.w;
}
