// Barriers in loops, under uniform conditions and in callees, with values and private arrays that live
// across them. Expected values: sums and permutations of 1 to 16, worked out apart from Kiln.
// LAUNCH: --global 16 --local 8 --local-arg scratch=32 --arg in=1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16 \
//     --arg scratch=local:32 --arg turns=3 --arg sums=zeros:16 --arg rotated=zeros:16 --arg kept=zeros:16 \
//     --print sums --print rotated --print kept
// EXPECT: 1 3 6 10 15 21 28 36 9 19 30 42 55 69 84 100
// EXPECT: 4 5 6 7 8 1 2 3 13 14 15 16 9 10 11 12
// EXPECT: 9 11 15 21 9 15 23 33 25 35 47 61 25 39 55 73

int from_neighbour(local int *scratch, int value, int from) {
    scratch[get_local_id(0)] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    value = from >= 0 ? scratch[from] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    return value;
}

kernel void barriers(global const int *in, local int *scratch, int turns, global int *sums, global int *rotated,
                     global int *kept) {
    int id = get_global_id(0), item = get_local_id(0), size = get_local_size(0);
    int multiples[4];
    for (int i = 0; i < 4; i++)
        multiples[i] = in[id] * (i + 1);

    int sum = in[id];
    for (int distance = 1; distance < size; distance *= 2)
        sum += from_neighbour(scratch, sum, item - distance);
    sums[id] = sum;

    int value = in[id];
    for (int turn = 0;; turn++) {
        if (turn == turns + (int)get_group_id(0))
            break;
        value = from_neighbour(scratch, value, (item + 1) % size);
    }
    rotated[id] = value;

    if (turns > 0)
        kept[id] = from_neighbour(scratch, in[id], size - 1 - item) + multiples[item & 3];
}
