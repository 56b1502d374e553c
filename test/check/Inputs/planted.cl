// Each kernel runs 32 work-items in groups of 8, with 32 numbers in each buffer. Those named right_* have no fault.
#define KERNEL(name) kernel void name(global int *in, global int *out, local int *spare)
#define G get_global_id(0)
#define L get_local_id(0)

KERNEL(reads_past_end) { out[G] = in[G + 1]; }
KERNEL(writes_past_end) { out[2 * G] = in[G]; }
KERNEL(reads_before_start) { out[G] = in[(int)G - 1]; }
KERNEL(loads_vector_past_end) { out[G] = vload4(0, in + G).w; }
KERNEL(updates_past_end) { atomic_inc(&out[in[G] + 5]); }
KERNEL(follows_null) { out[G] = *(G == 7 ? (global int *)0 : in); }
KERNEL(misaligns) { out[G] = *(global int *)((global char *)in + 2); }
KERNEL(leaves_local_argument) { spare[L + 1] = 1; }

KERNEL(leaves_local_array) {
    local int tile[7];
    tile[L] = 1;
}

KERNEL(leaves_private_array) {
    int own[4] = {1, 2, 3, 4};
    out[G] = own[L];
}

KERNEL(leaves_row) {
    local int rows[2][4];
    rows[0][L] = 1;
}

typedef struct {
    char tag;
    int list[2];
    float3 at;
} Record;

KERNEL(leaves_member) {
    Record record = {0};
    out[G] = record.list[L % 3];
}

KERNEL(walks_off) {
    for (global int *at = in + G; at <= in + 32; at += 8)
        out[G] += *at;
}

KERNEL(races_for_one_word) { out[0] = in[G]; }
KERNEL(races_to_add) { out[G / 2] += in[G]; }
KERNEL(races_across_groups) { out[L] = in[G]; }
KERNEL(races_in_bytes) { ((global char *)out)[G / 2] = G; }

KERNEL(races_without_barrier) {
    spare[L] = in[G];
    out[G] = spare[L ? L - 1 : 0];
}

KERNEL(races_in_next_round) {
    for (int round = 0; round < 2; round++) {
        spare[L] = in[G] + round;
        barrier(CLK_LOCAL_MEM_FENCE);
        out[G] += spare[7 - L];
    }
}

KERNEL(races_past_wrong_fence) {
    in[G] = G;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[G] = in[G ^ 1];
}

KERNEL(races_past_other_groups_barrier) {
    in[G] = G;
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[G] = in[G ^ 8];
}

KERNEL(races_with_atomics) {
    if (L == 0)
        spare[0] = 0;
    atomic_inc(spare);
}

KERNEL(races_with_copy) {
    event_t copied = async_work_group_copy(spare, in, 8, 0);
    out[G] = spare[L ? L - 1 : 0];
    wait_group_events(1, &copied);
}

KERNEL(skips_barrier) {
    if (L < 4)
        barrier(CLK_LOCAL_MEM_FENCE);
    out[G] = 1;
}

KERNEL(takes_other_barrier) {
    if (L % 2) {
        out[G] = 1;
        barrier(CLK_LOCAL_MEM_FENCE);
    } else {
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

KERNEL(loops_over_barrier) {
    for (int round = 0; round < L; round++)
        barrier(CLK_LOCAL_MEM_FENCE);
}

KERNEL(stores_unwritten) {
    int sum;
    for (int i = 0; i < 4; i++)
        sum += in[i];
    out[G] = sum;
}

KERNEL(branches_on_unwritten) {
    int flag;
    if (L)
        flag = 1;
    if (flag)
        out[G] = 1;
}

KERNEL(reads_unwritten_local) {
    if (L < 7)
        spare[L] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[G] = spare[7 - L];
}

KERNEL(reads_unwritten_element) {
    int own[4];
    own[0] = own[1] = own[2] = 1;
    out[G] = own[L % 4];
}

KERNEL(reads_unwritten_component) {
    int4 parts;
    parts.xyz = in[G];
    out[G] = parts.x + parts.w;
}

KERNEL(copies_unwritten_member) {
    Record record;
    record.tag = 1;
    record.at = 2;
    if (G == 0)
        *(global Record *)out = record;
}

KERNEL(counts_from_unwritten) { out[G] = atomic_inc(spare); }

KERNEL(right_reduction) {
    spare[L] = in[G];
    for (int step = 4; step; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (L < step)
            spare[L] += spare[L + step];
    }
    if (L == 0)
        atomic_add(out, spare[0]);
}

KERNEL(right_same_value) { out[0] = 1; }
KERNEL(right_bytes) { ((global char *)out)[G] = G; }

KERNEL(right_global_fence) {
    in[G] = G;
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[G] = in[G ^ 1];
}

KERNEL(right_copy) {
    event_t copied = async_work_group_copy(spare, in, 8, 0);
    wait_group_events(1, &copied);
    out[G] = spare[7 - L];
}

KERNEL(right_padding) {
    Record record;
    record.tag = record.list[0] = record.list[1] = 1;
    record.at = (float3)(1, 2, 3);
    if (G == 0)
        *(global Record *)out = record;
}

KERNEL(right_unused_value) {
    int4 parts;
    parts.y = in[G];
    int ignored = spare[L];
    out[G] = in[G] < 0 ? ignored : parts.y;
}

KERNEL(right_results_by_pointer) {
    int exponent;
    float whole, part = modf(frexp(in[G] + 0.5f, &exponent), &whole);
    out[G] = exponent + whole + part;
}
