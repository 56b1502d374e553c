// Expected values are Python's, from lists.
// TOLERANCE: 1e-3
// LAUNCH: -T cs_6_9 --global 1 --arg In=float:1.5,-2,3,0.25,5,-6.5,7,2,4,-1,8,0.5,3,-2,5 --arg Out=zeros:15 --print Out
// EXPECT: 5 -6 -1 4 4.5 -17.5 -12 \
//     2 4 3 8 5 6.5 7 \
//     1.5 -2 1 0.25 -0.5 -6.5 2 \
//     0.997495 -0.9092974 0.14112 0.247404 -0.9589243 -0.21512 0.6569866 \
//     0.5 0 0 0.25 0 -0.5 0 \
//     1 -2 3 0 5 -6 7 \
//     1 -3 9 5 17 -19 25 \
//     0.1307751 -0.1743669 0.2615503 0.02179586 0.4359171 -0.5666923 0.610284 \
//     0.2621049 0.08829263 0.1958854 0.5471148 0.4687496 -0.3696977 0.4789543 \
//     -0.07957853 -0.3771156 0.2032582 -0.5689665 0.181717 -0.5007953 0.4501081 \
//     -37 11.47007 17.43022 1 0 -6.5 -3.5 \
//     1.5 -2 3 0.25 5 99 7 \
//     2 4 -1 8 0.5 3 -2 \
//     1.5 -2 3 10 20 2 4 \
//     4.5 -6 9 0.75 15 -19.5 21
// LAUNCH: -T cs_6_9 -E records --global 2 --arg Records={1,2,3,4,5,6,7},{8,9,10,11,12,13,14} --arg Bytes=zeros:12 \
//     --print Records --print Bytes
// EXPECT: 1 11 14 17 20 23 7 8 25 28 31 34 37 14
// EXPECT: 0 2 3 4 5 6 0 9 10 11 12 13
// LAUNCH: -T cs_6_9 -E layer --global 4 --arg Sums=zeros:4 --print Sums
// EXPECT: 134854 96325 64160 38402

typedef vector<float, 7> Seven;
ByteAddressBuffer In;
RWStructuredBuffer<Seven> Out;
static const vector<int, 6> TABLE = {0, 0, 0, 0, 0, 99};

template <typename T, int N> void triple(inout vector<T, N> v) {
    v *= 3;
}

[numthreads(1, 1, 1)] void main() {
    Seven a = In.Load<Seven>(0), b = In.Load<Seven>(28), whole;
    uint five = In.Load<float>(56);
    Out[0] = a * b + 2;
    Out[1] = max(abs(a), b);
    Out[2] = select(a < b, a, -b);
    Out[3] = sin(a);
    Out[4] = modf(a, whole);
    Out[5] = whole;
    Out[6] = (vector<int, 7>)a << 2 ^ 5;
    Out[7] = normalize(a);
    Out[8] = reflect(normalize(a), normalize(b));
    Out[9] = refract(normalize(a), normalize(b), 0.5);
    Out[10] = Seven(dot(a, b), length(a), distance(a, b), any(a > 6), all(a > 0), a[five], (a + b)[five]);
    Out[11] = a;
    Out[11][five] = TABLE[five];
    Out[12] = five > 5 ? a : b;
    Out[13] = Seven((float3)a, 10, 20, (float2)b);
    triple(a);
    Out[14] = a;
}

struct Record {
    float before;
    vector<int, 5> items;
    float after;
};
RWStructuredBuffer<Record> Records;
RWByteAddressBuffer Bytes;
groupshared vector<int, 5> Shared[2];

[numthreads(2, 1, 1)] void records(uint i : SV_GroupIndex) {
    Shared[i] = Records[i].items;
    Bytes.Store(i * 24 + 4, Shared[i]);
    GroupMemoryBarrierWithGroupSync();
    Records[i].items = Shared[i] * 2 + Shared[1 - i] + (i ? 5 : -2);
}

RWStructuredBuffer<float> Sums;

[numthreads(4, 1, 1)] void layer(uint thread : SV_GroupIndex) {
    vector<float, 300> inputs, weights;
    for (uint i = 0; i < 300; i++) {
        inputs[i] = i % 7;
        weights[i] = i;
    }
    Sums[thread] = dot(max(inputs - thread, 0), weights);
}
