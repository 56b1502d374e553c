// Structs, bit-fields, flattening casts, tables, and bool as 32 bits in memory.
// LAUNCH: -T cs_6_0 --global 1 --arg In=0,1,2,7 --arg Raw=0,5,9 --arg Out=zeros:18 --arg RawOut=zeros:4 \
//   --print Out --print RawOut
// EXPECT: 1 9 12 3 -1 7 2 7 30 7 600 2 1 5 14 0 6 4
// EXPECT: 1 0 1 251
// SKIP: opencl: it would add nothing
StructuredBuffer<int> In;
ByteAddressBuffer Raw;
RWStructuredBuffer<int> Out;
RWByteAddressBuffer RawOut;

struct Flags { bool first, second; uint count; };
struct Packed { uint low : 3; int middle : 5; uint high : 24; };
struct Base { int a; int twice() { return 2 * a; } };
struct Derived : Base { float2 b; };
enum class Mode : uint { Off, Slow = 4, Fast };
static const int Table[2][2] = {{10, 20}, {30, 40}};

template <typename T, int N> struct Row {
    T items[N];
    T operator[](int i) { return items[N - 1 - i]; }
    Row operator+(Row other) {
        Row sum;
        for (int i = 0; i < N; i++)
            sum.items[i] = items[i] + other.items[i];
        return sum;
    }
};

[numthreads(1, 1, 1)]
void main() {
    Flags flags = Raw.Load<Flags>(0);
    Out[0] = flags.first + flags.second;
    Out[1] = flags.count;
    Out[2] = sizeof(Flags);
    Packed packed = (Packed)0;
    packed.low = 10 + In[1];
    packed.middle -= In[1];
    Out[3] = packed.low;
    Out[4] = packed.middle;
    Derived derived = {In[3], 2.5, In[1]};
    int flat[3] = (int[3])derived;
    Out[5] = flat[0];
    Out[6] = flat[1];
    Out[7] = ((Derived)In[3]).b.y;
    Out[8] = Table[In[1]][In[0]];
    int large[600] = (int[600])In[3];
    large[In[2]] = 600;
    int copy[600] = large;
    Out[9] = copy[599];
    Out[10] = copy[2];
    bool3 truths = int3(In[0], In[1], In[2]);
    Out[11] = truths.x + truths.y + truths[In[2]];
    int calls = 0;
    if (In[0] && ++calls || In[1] && ++calls)
        Out[12] = calls;
    Out[13] = (int)Mode::Fast;
    Out[14] = derived.twice();
    switch (In[2]) {
    case 1: Out[15] = 1;
    case 2:
    case 3: Out[16] = 5;
    default: Out[16]++; break;
    case 4: Out[16] = 0;
    }
    Row<int, 2> row = {In[1], In[2]};
    Out[17] = (row + row)[0];
    RawOut.Store(0, bool3(In[3], In[0], In[2]));
    RawOut.Store(12, packed);
}
