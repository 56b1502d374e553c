// The low 32 bits of a pointer tell buffers apart, and keep their alignment and distances.
// LAUNCH: -E narrow --global 1 --arg a=1,2,3,4 --arg b=5,6,7,8 --arg step=1 --arg out=zeros:9 --print out
// EXPECT: 1 0 0 1 4 12 0 2 -4
// LAUNCH: -E narrow --global 1 --arg a=1,2,3,4 --arg b=a --arg step=1 --arg out=zeros:9 --print out
// EXPECT: 1 1 1 1 4 12 1 2 -4
// LAUNCH: -E narrow --global 1 --arg a=1,2,3,4 --arg b=null --arg step=1 --arg out=zeros:9 --print out
// EXPECT: 0 0 0 0 4 12 0 2 -4
// LAUNCH: -E variables --global 1 --local 1 --arg out=zeros:2 --print out
// EXPECT: 1 0
// LAUNCH: -E foreign --global 1 --arg words=0x89abcdef01234567,0x7fffffffc0000000,0,0 --print words
// EXPECT: ? ? 0x89abcdef01234567 0x7fffffffc0000000

kernel void narrow(global const int *a, global const int *b, int step, global int *out) {
    out[0] = (uint)(size_t)b != 0;
    out[1] = (uint)(size_t)a == (uint)(size_t)b;
    out[2] = ((size_t)a & 0xffffffff) == ((size_t)b & 0xffffffff);
    out[3] = (float)(int)(size_t)b != 0;
    out[4] = (uint)(size_t)(a + step) & 15;
    out[5] = (uint)(size_t)(a + 3 * step) - (uint)(size_t)a;
    out[6] = (uint)(size_t)(a + step) - (uint)(size_t)b == 4;
    out[7] = *(global const int *)((size_t)a + 4 * step);
    out[8] = (long)(a - step) - (long)a;
}

kernel void variables(global int *out) {
    int first[4], second[4];
    out[0] = (uint)(size_t)(first + 1) != 4;
    out[1] = (uint)(size_t)first == (uint)(size_t)second;
}

// Pointers of the host's, which the kernel only moves.
typedef struct { global int *next; } Link;
kernel void foreign(global ulong *words) {
    global Link *links = (global Link *)words;
    for (int i = 0; i < 2; i++)
        links[2 + i].next = links[i].next;
}
