#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_subgroups : enable

#define CHECK(condition) wrong = min(wrong, (condition) ? 9999 : __LINE__)
#define add(a, b) ((a) + (b))
#define mul(a, b) ((a) * (b))
#define xor(a, b) ((a) ^ (b))
#define logical_xor(a, b) (!(a) != !(b))
// Combines the inputs of the work-items `k` that `chosen` picks.
#define FOLD(Type, operation, start, chosen) \
    ({ \
        Type total = start; \
        for (uint k = 0; k < size; k++) \
            if (chosen) \
                total = operation(total, (Type)input(first + k)); \
        total; \
    })

int input(uint item) {
    return (int)(item * 37 % 23) - 9;
}

bool takes_part(uint item) {
    return item % 5 != 0 && item % 7 != 3;
}

#if defined NAMED
__attribute__((qcom_reqd_sub_group_size(NAMED)))
#elif defined SIZE
__attribute__((intel_reqd_sub_group_size(SIZE)))
#endif
kernel void check(global int *out) {
    local int shared[150];
    uint item = get_local_id(1) * get_local_size(0) + get_local_id(0),
         items = get_local_size(0) * get_local_size(1);
    uint most = get_max_sub_group_size(), id = get_sub_group_local_id(), size = get_sub_group_size();
    uint first = item - id;
    int x = input(item), wrong = 9999;
#ifdef SIZE
    CHECK(most == SIZE);
#endif
    CHECK(get_sub_group_id() * most == first && size == min(most, items - first));
    CHECK(get_num_sub_groups() == (items + most - 1) / most);

    CHECK(sub_group_reduce_add(x) == FOLD(int, add, 0, true));
    CHECK(sub_group_reduce_min((uint)x) == FOLD(uint, min, UINT_MAX, true));
    CHECK(sub_group_reduce_min((char)x) == FOLD(char, min, CHAR_MAX, true));
    CHECK(sub_group_reduce_max((half)x) == FOLD(half, max, -99, true));
    CHECK(sub_group_reduce_add((long)x << 33) == FOLD(long, add, 0, true) << 33);
    CHECK(sub_group_scan_inclusive_add((float)x) == FOLD(float, add, 0, k <= id));
    CHECK(sub_group_scan_exclusive_add((double)x) == FOLD(double, add, 0, k < id));
    CHECK(sub_group_scan_inclusive_max(x) == FOLD(int, max, INT_MIN, k <= id));
    CHECK(sub_group_scan_exclusive_min((short)x) == FOLD(short, min, SHRT_MAX, k < id));
    CHECK(!sub_group_any(x == 13) == (FOLD(int, max, INT_MIN, true) != 13));
    CHECK(!sub_group_all(x > -8) == (FOLD(int, min, INT_MAX, true) <= -8));

    CHECK(sub_group_broadcast((float8)(x, 1, 2, 3, 4, 5, 6, -x), 1).s7 == -input(first + 1));
    CHECK(sub_group_broadcast((uchar3)(1, 2, x), 1).z == (uchar)input(first + 1));
    CHECK(sub_group_shuffle((double)x, size - 1 - id) == input(first + size - 1 - id));
    CHECK(sub_group_shuffle_xor((half)x, 1) == input(first + (id ^ 1)));
    CHECK(sub_group_shuffle_up(x, 2) == input(item - 2) || id < 2);
    CHECK(sub_group_shuffle_down(x, 3) == input(item + 3) || id + 3 >= size);
    CHECK(sub_group_clustered_reduce_add(x, 2) == FOLD(int, add, 0, k / 2 == id / 2));

    shared[item] = x;
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    CHECK(shared[first + size - 1 - id] == input(first + size - 1 - id));

    uint4 all_ones = UINT_MAX;
    CHECK(sub_group_ballot_bit_count(all_ones) == size && sub_group_ballot_find_msb(all_ones) == size - 1);
    CHECK(sub_group_ballot_find_lsb(get_sub_group_eq_mask()) == id);
    CHECK(sub_group_ballot_bit_count(get_sub_group_lt_mask()) == id);
    CHECK(sub_group_ballot_bit_count(get_sub_group_le_mask()) == id + 1);
    CHECK(sub_group_ballot_bit_count(get_sub_group_gt_mask()) == size - id - 1);
    CHECK(sub_group_ballot_bit_count(get_sub_group_ge_mask()) == size - id);

    // Sub-groups of one wave go different ways.
    if (get_sub_group_id() % 2)
        CHECK(sub_group_reduce_max(x) == FOLD(int, max, INT_MIN, true));

    if (takes_part(item)) {
        uint lowest = 999, highest = 0, count = 0, before = 0;
        for (uint k = 0; k < size; k++)
            if (takes_part(first + k))
                lowest = min(lowest, k), highest = k, count++, before += k < id;
        uint4 ballot = sub_group_ballot(1);
        CHECK(sub_group_ballot_bit_count(ballot) == count && sub_group_inverse_ballot(ballot));
        CHECK(sub_group_ballot_exclusive_scan(ballot) == before);
        CHECK(sub_group_ballot_inclusive_scan(ballot) == before + 1);
        CHECK(sub_group_ballot_find_lsb(ballot) == lowest && sub_group_ballot_find_msb(ballot) == highest);
        CHECK(!sub_group_ballot_bit_extract(ballot, size - 1 - id) == !takes_part(first + size - 1 - id));
        CHECK(!sub_group_elect() == (id != lowest));
        CHECK(sub_group_broadcast_first(x) == input(first + lowest));
        CHECK(sub_group_non_uniform_broadcast(x, highest) == input(first + highest));
        CHECK(sub_group_non_uniform_all(takes_part(item)) & !sub_group_non_uniform_any(item % 5 == 0));
        CHECK(sub_group_non_uniform_all_equal(first) & (!sub_group_non_uniform_all_equal(id) == (count > 1)));
        CHECK(sub_group_non_uniform_reduce_add(x) == FOLD(int, add, 0, takes_part(first + k)));
        CHECK(sub_group_non_uniform_reduce_logical_xor(x) ==
              FOLD(int, logical_xor, 0, takes_part(first + k)));
        CHECK(sub_group_non_uniform_scan_inclusive_xor(x) ==
              FOLD(int, xor, 0, k <= id &&takes_part(first + k)));
        CHECK(sub_group_non_uniform_scan_exclusive_mul((uint)x) ==
              FOLD(uint, mul, 1, k < id && takes_part(first + k)));
        CHECK(sub_group_clustered_reduce_max(x, 4) ==
              FOLD(int, max, INT_MIN, k / 4 == id / 4 && takes_part(first + k)));
    }
    atomic_min(out, wrong);
    atomic_inc(out + 1);
}
