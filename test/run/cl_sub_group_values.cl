// Sub-groups of four, with the values written out.
// LAUNCH: --global 8 --local 8 --arg in=3,1,4,1,5,9,2,6 --arg out=zeros:40 --print out
// EXPECT: 0 1 2 3 10 11 12 13  9 9 9 9 22 22 22 22  0 3 4 8 0 5 14 16  3 3 4 4 5 9 9 9  4 4 4 4 2 2 2 2
#pragma OPENCL EXTENSION cl_khr_subgroups : enable

__attribute__((intel_reqd_sub_group_size(4))) kernel void fours(global const int *in, global int *out) {
    int i = get_global_id(0), x = in[i];
    out[i] = get_sub_group_id() * 10 + get_sub_group_local_id();
    out[8 + i] = sub_group_reduce_add(x);
    out[16 + i] = sub_group_scan_exclusive_add(x);
    out[24 + i] = sub_group_scan_inclusive_max(x);
    out[32 + i] = sub_group_broadcast(x, 2);
}
