// Sums each group's values in local memory, halving the number of busy work-items at every step.
//
//     kiln run reduce.cl --global 8 --local 4 --arg values=1,2,3,4,5,6,7,8 --arg count=8 \
//         --arg sums=zeros:2 --arg scratch=local:16 --print sums
//
// The group size must be a power of two, and `scratch` must hold a float for each work-item.
kernel void reduce(global const float *values, uint count, global float *sums, local float *scratch) {
    uint item = get_local_id(0);
    scratch[item] = get_global_id(0) < count ? values[get_global_id(0)] : 0.0f;
    for (uint busy = get_local_size(0) / 2; busy > 0; busy /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < busy)
            scratch[item] += scratch[item + busy];
    }
    if (item == 0)
        sums[get_group_id(0)] = scratch[0];
}
