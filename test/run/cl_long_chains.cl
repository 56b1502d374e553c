// Pointers that are advanced many times, in each address space, and more copied structs than SROA is given.
// LAUNCH: -cl-std=CL2.0 --global 1 --local 1 \
//     --arg in=1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27 \
//     --arg bytes=zeros:28 --arg step=2 --arg out=zeros:6 --print bytes --print out
// EXPECT: 0 0 0 7 0 7 0 7 0 7 0 7 0 7 0 7 0 7 0 7 0 7 0 7 0 7 0 0
// EXPECT: 144 246 78 168 156 292

#define TWELVE(step) step step step step step step step step step step step step

typedef struct {
    char tag;
    int sum, last[2];
} Record;

int read_back(const int *p, int step) {
    int sum = 0;
    TWELVE(sum += *p; p -= step;)
    return sum;
}

kernel void chains(global const int *in, global char *bytes, int step, global int *out) {
    local int shared[27];
    int own[27];
    for (int i = 0; i < 27; i++)
        shared[i] = own[i] = in[i];

    global const int *forward = in, *backward = in + 26;
    global char *byte = bytes + 1;
    local int *slot = shared;
    TWELVE(out[0] += *forward; forward += step;)
    TWELVE(backward--; out[1] += *backward; backward += 2 - step;)
    TWELVE(byte += step; *byte = 7;)
    TWELVE(out[2] += *slot; slot += step; slot--;)
    out[3] = read_back(own + 24, step);

    global const int *either = step > 1 ? in + 1 : out;
    TWELVE(out[4] += *either; either += step;)

    Record record = {1, 4, {0, 0}};
#define ADD_UP { Record copy = record; copy.sum += in[step] + (copy.last[1] = in[step + 1]); record = copy; }
    TWELVE(ADD_UP ADD_UP ADD_UP)
    out[5] = record.sum + 9 * record.last[1] + record.last[0] * record.tag;
}
