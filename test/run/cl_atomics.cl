// Each atomic function on global and local memory, from 64 work-items in 4 groups.
// LAUNCH: -E legacy --global 64 --local 16 --arg cells=0,0,0,0,0,0,-1,0,0,0 --arg unsigned_cells=5,5 \
//     --arg total=0 --print cells --print unsigned_cells --print total
// EXPECT: 2016 -2016 64 -64 -10 53 -256 63 0 64
// EXPECT: 0 4294967295
// EXPECT: 1008
// LAUNCH: -E c11 -cl-std=CL2.0 --global 64 --local 16 --arg cells=0,100,0 --arg votes=zeros:4 --print cells --print votes
// EXPECT: 2016 0 128
// EXPECT: 120 15 120 1 376 31 376 1 632 47 632 1 888 63 888 1

kernel void legacy(global int *cells, global uint *unsigned_cells, volatile global float *total) {
    int id = get_global_id(0);
    local int count;
    if (get_local_id(0) == 0)
        count = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(&count);
    barrier(CLK_LOCAL_MEM_FENCE);

    atomic_add(&cells[0], id);
    atomic_sub(&cells[1], id);
    atomic_inc(&cells[2]);
    atomic_dec(&cells[3]);
    atomic_min(&cells[4], id - 10);
    atomic_max(&cells[5], id - 10);
    atomic_and(&cells[6], ~(1 << (id & 7)));
    atomic_or(&cells[7], id);
    atomic_xor(&cells[8], id);
    atom_add(&cells[9], count / 16);
    atomic_min(&unsigned_cells[0], (uint)(id - 10));
    atomic_max(&unsigned_cells[1], (uint)(id - 10));

    uint seen, wanted;
    do {
        seen = as_uint(*total);
        wanted = as_uint(as_float(seen) + id * 0.5f);
    } while (atomic_cmpxchg((volatile global uint *)total, seen, wanted) != seen);
}

#if __OPENCL_C_VERSION__ >= 200
kernel void c11(global atomic_int *cells, global int4 *votes) {
    int id = get_global_id(0);
    atomic_fetch_add(&cells[0], id);
    atomic_fetch_min_explicit(&cells[1], id, memory_order_relaxed);
    int seen = atomic_load(&cells[2]);
    while (!atomic_compare_exchange_strong(&cells[2], &seen, seen + 2))
        continue;

    int4 vote = (int4)(work_group_reduce_add(id), work_group_broadcast(id, 15), work_group_scan_inclusive_add(id),
                       work_group_any(id % 16 == 3));
    if (get_local_id(0) == 15)
        votes[get_group_id(0)] = vote;
}
#endif
