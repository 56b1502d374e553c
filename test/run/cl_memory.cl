// Byte and short stores from neighbouring work-items, pointer casts, unions, pointers chosen at run
// time, struct arguments, program-scope constants, vector loads and stores, and goto.
// LAUNCH: --global 4 --local 4 --arg bytes=1,2,3,4,5,6,7,8 --arg shorts=-1,-2,-3,-4,-5,-6 --arg even=10,20,30,40 \
//     --arg odd=50,60,70,80 --arg settings={7,0.5,1,2,3,-9} --arg records=zeros:2 --arg floats=0,1,2,3,4,5,6,7,8,9,10,11,12 \
//     --arg out=zeros:16 --print bytes --print shorts --print even --print odd --print records --print floats --print out
// EXPECT: 1 2 100 101 102 103 7 8
// EXPECT: -1 -300 -301 -302 -303 -6
// EXPECT: 11 20 33 40
// EXPECT: 50 62 70 84
// EXPECT: 7 0.5 11 2 3 -9 8 0.5 1 12 3 -9
// EXPECT: 0 3 2 1 6 5 4 9 8 7 12 11 10
// EXPECT: 4 2 1 0 3 3 2 1 2 5 4 7 1 7 8 2

typedef struct {
    char tag;
    float scale;
    short parts[3];
    long wide;
} Settings;

constant int PRIMES[] = {2, 3, 5, 7};
constant struct {
    uchar shift;
    ushort2 pair;
} TABLE[2] = {{0, (ushort2)(1, 2)}, {2, (ushort2)(1, 2)}};

inline int steps_to_one(int n) {
    int steps = 0;
    if (n & 1)
        goto odd;
even:
    n /= 2;
    steps++;
    if (!(n & 1))
        goto even;
odd:
    if (n == 1)
        return steps;
    n = 3 * n + 1;
    steps++;
    goto even;
}

kernel void memory(global uchar *bytes, global short *shorts, global int *even, global int *odd, Settings settings,
                   global Settings *records, global float *floats, global int *out) {
    int id = get_global_id(0);
    bytes[id + 2] = 100 + id;
    shorts[id + 1] = -300 - id;

    global int *chosen = id & 1 ? odd : even;
    chosen[id] += id + 1;

    if (id < 2) {
        settings.tag += id;
        settings.parts[id] += 10;
        records[id] = settings;
    }

    vstore3(vload3(id, floats + 1).zyx, id, floats + 1);

    local uint word;
    if (id == 0)
        word = 0x01020304;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[4 * id] = ((local uchar *)&word)[id];
    out[4 * id + 1] = PRIMES[id];
    union {
        ushort2 pair;
        ushort halves[2];
    } view = {TABLE[id / 2].pair};
    out[4 * id + 2] = view.halves[id & 1] << TABLE[id / 2].shift;
    out[4 * id + 3] = steps_to_one(id + 1);
}
