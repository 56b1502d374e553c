// What work-item 5 must show. sights.py describes the comments.
typedef struct {
    float2 place;
    int weights[2];
} Body;

void bump(int *counter, int by) {
    int before = *counter;
    *counter = before + by;
}

kernel void walk(global int *Out) {
    local int tile[4];
    int n = get_global_id(0);
    short small = -n;
    Body body = {(float2)(n, 0.5f), {n + 1, 2}};
    int count = 1;
    for (int i = 0; i < 2; i++) {
        bump(&count, body.weights[i]);
        barrier(CLK_LOCAL_MEM_FENCE);
        Out[0] = count;
        // SEE walk: i=0 count=7
        // SEE walk: i=1 count=9
    }
    tile[n & 3] = count;
    barrier(CLK_LOCAL_MEM_FENCE);
    Out[1] = tile[n & 3] + small;
    // SEE walk: n=5 ~small=-5 ~body=5,0.5,6,2 count=9 !i
}
