// LAUNCH: -E count -cl-std=CL2.0 --global 4 --local 4 --arg out=zeros:4 --print out
// EXPECT: 1104 2104 3104 4104
global int counter = 100;
global short weights[4] = {1, 2, 3, 4};
global struct {
    char flag;
    int slots[4];
} shared;

int first_of(const global short *values) { return *values; }

kernel void count(global int *out) {
    int i = get_global_id(0);
    atomic_inc(&counter);
    shared.slots[3 - i] = 1000 * first_of(weights + 3 - i);
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[i] = counter + shared.slots[i] + shared.flag;
}
