// Pointer arguments that are null, or one buffer twice.
// LAUNCH: -E compare --global 1 --arg a=1,2,3,4 --arg b=5,6,7,8 --arg table=9 --arg step=1 --arg out=zeros:9 --print out
// EXPECT: 0 5 9 0 0 0 5 0 1
// LAUNCH: -E compare --global 1 --arg a=1,2,3,4 --arg b=a --arg table=null --arg step=1 --arg out=zeros:9 --print out
// EXPECT: 1 1 -1 0 1 1 1 0 1
// LAUNCH: -E compare --global 1 --arg a=b --arg b=5,6,7,8 --arg table=a --arg step=0 --arg out=zeros:9 --print out
// EXPECT: 1 5 5 1 1 0 5 1 1
// LAUNCH: -E compare --global 1 --arg a=1,2,3,4 --arg b=null --arg table=null --arg step=1 --arg out=zeros:9 --print out
// EXPECT: 0 -1 -1 0 0 0 -1 0 0
// LAUNCH: -E in_place --global 2 --arg in=1,2 --arg out=in --print in --print out
// EXPECT: -1 -2
// EXPECT: -1 -2
// LAUNCH: -E in_place --global 2 --arg in=1,2 --arg out=0,0 --print in --print out
// EXPECT: 1 2
// EXPECT: 10 20
// LAUNCH: -E listed --global 1 --arg a=null --arg b=7 --arg which=0,1 --arg out=zeros:2 --print out
// EXPECT: -1 7

int first_or_none(global const int *values) {
    return values ? *values : -1;
}

kernel void compare(global const int *a, global const int *b, constant int *table, int step, global int *out) {
    out[0] = a == b;
    out[1] = first_or_none(b);
    out[2] = table != 0 ? *table : -1;
    out[3] = a + step == b;
    out[4] = (ulong)a == (ulong)b;
    out[5] = b && a + step - b == 1;
    out[6] = first_or_none(step ? b : a);
    out[7] = (ulong)table == (ulong)a;
    out[8] = (size_t)b != 0;
}

kernel void in_place(global const float *in, global float *out) {
    size_t i = get_global_id(0);
    out[i] = in == out ? -in[i] : 10 * in[i];
}

kernel void listed(global const int *a, global const int *b, global const int *which, global int *out) {
    global const int *both[2] = {a, b};
    for (int i = 0; i < 2; i++)
        out[i] = first_or_none(both[which[i]]);
}
