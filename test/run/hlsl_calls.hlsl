// Parameters are copied in and out, also when arguments alias each other or a global.
// LAUNCH: -T cs_6_0 --global 1 --arg In=1,2,3,4 --arg Out=zeros:20 --print Out
// EXPECT: 102 2 1 5 1 1 11 4 3 2 1 3 -3 12 7 20 2 1 9 30
// SKIP: opencl: it would add nothing
StructuredBuffer<int> In;
RWStructuredBuffer<int> Out;
static int counter;

struct Pair {
    int a, b;
    void swap() { int t = a; a = b; b = t; }
    int add(Pair other) { a += 10; return other.a; }
};

void both(inout int x, inout int y) { x += 10; y += 100; }
int sees_old_global(inout int x) { x = 5; return counter; }
int keeps_input(Pair from, out Pair to) { to.a = 50; to.b = 60; return from.a; }
void reverse(inout int4 v) { v = v.wzyx; }
void halve(inout float x) { x /= 2; }
int spoil(int values[2]) { values[0] = 9; return values[0] + values[1]; }
Pair same(Pair p) { return p; }
int next() { static int calls = In[2] + 3; return ++calls; }
int first_above(int limit) {
    for (int i = 0; i < 4; i++)
        if (In[i] > limit)
            return i * 10;
    return -1;
}
int with_default(int x, int y = 10) { return x * y; }

[numthreads(1, 1, 1)]
void main() {
    int x = In[1];
    both(x, x); // the last copy out wins
    Out[0] = x;
    counter = In[1];
    Out[1] = sees_old_global(counter);
    Pair p = {In[0], In[1]};
    Out[2] = keeps_input(p, p);
    Out[3] = counter;
    Pair q = {In[0], In[1]};
    Out[4] = q.a;
    Out[5] = q.add(q);
    Out[6] = q.a;
    int4 v = int4(In[0], In[1], In[2], In[3]);
    reverse(v.xyzw);
    for (int i = 0; i < 4; i++)
        Out[7 + i] = v[i];
    int2 odd = int2(7, -7) * In[0];
    halve(odd.x);
    halve(odd.y);
    Out[11] = odd.x;
    Out[12] = odd.y;
    int values[2] = {In[1], In[2]};
    Out[13] = spoil(values);
    Out[14] = next();
    Out[15] = first_above(In[1]);
    Out[16] = values[0];
    Pair r = {In[0], In[1]}, s = same(r);
    s.swap();
    Out[17] = r.a;
    next();
    Out[18] = next();
    Out[19] = with_default(In[2]);
}
