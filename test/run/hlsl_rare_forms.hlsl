// Anonymous members, a bit-field of no width, a string as an array, a matrix's swizzle indexed at run time, and
// overloads that differ only in how minimum precision is spelled.
// LAUNCH: --global 1 --arg In=1,2,3,4,5,6 --arg Out=zeros:12 --print Out
// EXPECT: 2 4 5 20 8 1 3 108 9 4 1 2

struct Nested {
    uint first;
    struct {
        uint second;
        struct { uint2 third; };
    };
    uint last;
    uint sum() { return second + third.x; }
};

struct Split { uint low : 4; uint : 0; uint high : 4; };

StructuredBuffer<uint> In;
RWStructuredBuffer<uint> Out;

template <typename T, int N> uint length_of(const T text[N]) { return N - 1; }
template <typename T, int N> uint letter_of(T text[N], uint index) { return text[index]; }
uint spelling(min16float value) { return 1; }
uint spelling(min10float value) { return 2; }

[numthreads(1, 1, 1)] void main() {
    Nested nested = {In[0], In[1], In[2], In[3], In[4]};
    Out[0] = nested.second;
    Out[1] = nested.third.y;
    Out[2] = nested.sum();
    Out[3] = sizeof(Nested);
    Out[4] = sizeof(Split);
    Split split;
    split.low = In[0];
    split.high = 15;
    Out[5] = split.low;
    Out[6] = length_of("elm");
    Out[7] = letter_of("elm", In[0]);
    uint2x3 grid = {1, 2, 3, 4, 5, 6};
    grid._m10_m02[In[0]] = 9;
    Out[8] = grid[0][2];
    Out[9] = grid._m10_m02[In[0] - 1];
    min16float wider = In[0];
    min10float narrower = In[0];
    Out[10] = spelling(wider * 2.0);
    Out[11] = spelling(narrower * 2.0);
}
