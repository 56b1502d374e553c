// The work-item functions in three dimensions, and a dimension past the last.
// LAUNCH: --global 4,2,2 --local 2,1,2 --arg ids=zeros:16 --arg sizes=zeros:4 --arg axis=1 --print ids --print sizes
// EXPECT: 0 1 1000 1001 10000 10001 11000 11001 100 101 1100 1101 10100 10101 11100 11101
// EXPECT: 4 2 2 1 2 1 2 1 2 2 1 1 3 0 2 0

kernel void launch(global int *ids, global int4 *sizes, uint axis) {
    size_t id = (get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0);
    ids[id] = get_local_id(0) + 10 * get_local_id(1) + 100 * get_local_id(2) + 1000 * get_group_id(0) +
              10000 * get_group_id(axis);
    if (id)
        return;
    sizes[0] = (int4)(get_global_size(0), get_global_size(1), get_global_size(2), 1);
    sizes[1] = (int4)(get_local_size(0), get_local_size(1), get_local_size(2), 1);
    sizes[2] = (int4)(get_num_groups(0), get_num_groups(1), get_num_groups(2), 1);
    sizes[3] = (int4)(get_work_dim(), get_global_offset(0), get_global_size(axis), 0);
}
