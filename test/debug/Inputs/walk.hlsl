// What work-item 5 must show. sights.py describes the comments.
RWStructuredBuffer<int> Out;
static int total = 100;
groupshared int tile[4];

struct Cone {
    float3 axis;
    bool is_lit;
    RWStructuredBuffer<int> sink;
    float2x3 frame;
    int steps[2];

    void turn(float by) {
        axis.y += by;
        sink[0] = (int)axis.y;
        // SEE turn main: by=0.5 this.axis=5,10.5,15
    }
};

int square(int side, inout int calls) {
    int area = side * side;
    calls++;
#ifdef WAVES
    area = WaveActiveAnyTrue(true) ? area : 0;
#endif
    total += area;
    Out[1] = area + calls;
    // SEE square sum main: side=5 area=25 calls=1 total=125
    // SEE square sum main: side=6 area=36 calls=2 total=161
    // SEE square main: side=-2 area=4 calls=8 total=165
    return area;
}

int sum(int first, out int calls) {
    int result = 0;
    calls = 0; // STEP
    for (int i = 0; i < 2; i++)
        result += square(first + i, calls);
    Out[2] = result;
    // SEE sum main: first=5 result=61 calls=2 !i
    return result;
}

void halve(inout float part, inout int2 pair) {
    part *= 0.5;
    pair.y -= 1;
    Out[3] = (int)part + pair.y;
    // SEE halve main: part=7.5 pair=10,-6
}

[numthreads(4, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    int n = id.x;
    int never_read = n * 3; // STEP
    const int table[3] = {7, 8, 9};
    bool2 is_odd = int2(n, n + 1) & 1;
    Cone cone;
    cone.axis = float3(1, 2, 3) * n;
    cone.is_lit = n > 4;
    cone.sink = Out;
    cone.frame = float2x3(1, 2, 3, 4, 5, n + 1);
    cone.steps[0] = -n;
    cone.steps[1] = table[n - 4];
    cone.turn(0.5);
    Out[4] = cone.steps[n & 1] + cone.is_lit + is_odd.x + is_odd.y + (int)cone.frame[1][2];
    // SEE main: n=5 ~id=5,0,0 ~never_read=15 table=7,8,9 ~is_odd=1,0 ~cone=5,10.5,15,1,1,2,3,4,5,6,-5,8

    int calls;
    int squares = sum(n, calls);
    int chosen = 1; // STEP
    if (n > 4) {
        int n = 2; // STEP
        chosen = n * squares;
        Out[5] = chosen;
        // SEE main: n=2 chosen=122 calls=2
    } else {
        chosen = 3;
    }
    int kept = 4;
    if (n < 4)
        kept = 9;
    Out[6] = chosen + kept;
    // SEE main: n=5 chosen=122 kept=4 squares=61 !area

    int2 pairs[3];
    for (int i = 0; i < 3; i++) {
        pairs[i] = int2(i * n, -n);
        Out[7] = i;
        // SEE main: i=0 pairs=0,-5,?,?,?,?
        // SEE main: i=1 pairs=0,-5,5,-5,?,?
        // SEE main: i=2 pairs=0,-5,5,-5,10,-5
    }
    halve(cone.axis.z, pairs[n - 3]);
    [unroll] for (int i = 7; i < 9; i++) {
        int twice = 2 * i + n;
        Out[8] = twice;
        // SEE main: i=7 twice=19
        // SEE main: i=8 twice=21
    }
    tile[n & 3] = squares;
    for (int round = 0; round < 2; round++)
        GroupMemoryBarrierWithGroupSync();
    switch (n) {
    case 5: {
        int counter = 7;
        kept = square(-2, counter);
        break;
    }
    default: kept = 0;
    }
    Out[9] = kept + pairs[n - 4].x + (int)cone.axis.z + total + tile[n & 3];
    // SEE main: kept=4 total=165 pairs=0,-5,5,-5,10,-6 ~cone.axis=5,10.5,7.5 !i !counter
}
