// What looks like a repeated value and is none, beside what is one.
// LAUNCH: -T cs_6_0 --global 1 --arg In=7,3,0,1 --arg Out=zeros:18 --print Out
// EXPECT: 4 -4 1 0 1 37 73 5 6 9 8 12 1 2 20 10 -7 11
// SKIP: opencl: it would add nothing
StructuredBuffer<int> In;
RWStructuredBuffer<int> Out;
groupshared int cells[2];

struct Inner { int first, rest[2]; };
struct Outer { Inner inner; int2 pair; };

[numthreads(1, 1, 1)]
void main() {
    int a = In[0], b = In[1], zero = In[2], one = In[3];
    Out[0] = a - b;
    Out[1] = b - a;
    Out[2] = a > b;
    Out[3] = b > a;
    Out[4] = b < a;
    int2 both = int2(a, b);
    Out[5] = dot(both.yx, int2(10, 1));
    Out[6] = dot(both.xy, int2(10, 1));

    // A store through another index may reach the same cell.
    cells[0] = 5;
    Out[7] = cells[zero];
    cells[zero] = 6;
    Out[8] = cells[0];
    cells[1] = 8;
    int before = cells[one];
    cells[1] = 9;
    Out[9] = cells[one];
    Out[10] = before;
    if (one)
        cells[zero] = 12;
    Out[11] = cells[0];

    // A false `and` says nothing of its operands, nor does a true `or`.
    bool yes = one != 0, no = zero != 0;
    [branch] if (and(yes, no)) Out[12] = 5; else Out[12] = yes;
    [branch] if (or(no, yes)) Out[13] = no ? 7 : 2;
    [branch] if (no) a = 1;
    Out[14] = no ? 30 : 20;

    Outer outer;
    outer.inner.first = a;
    outer.inner.rest[0] = b;
    outer.inner.rest[1] = -a;
    outer.pair = both;
    [unroll] for (int i = 0; i < 2; i++)
        Out[15 + i] = outer.inner.rest[i] + (i ? 0 : outer.inner.first);
    Out[15] = Out[15];
    Out[17] = Out[15] + one;
}
