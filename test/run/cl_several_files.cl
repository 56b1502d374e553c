// LAUNCH: -E first --link Inputs/other_file.cl -include Inputs/other_file.h -cl-std=CL2.1 --global 2 --arg out=0,0 --print out
// EXPECT: 1021 1041
// LAUNCH: -E second --link Inputs/other_file.cl -include Inputs/other_file.h -cl-std=CL2.2 --global 1 --arg out=0 --print out
// EXPECT: 8
static int own(void) { return 1; }

int doubled(int x) { return 2 * x; }

kernel void first(global int *out) {
    int i = get_global_id(0);
    out[i] = sum_of((Pair){TABLE[i], TABLE[i]}) + own();
}
