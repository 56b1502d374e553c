// Templates as C++ has them. The values are worked out beside each line.
// LAUNCH: --global 1 --arg In=5,2 --arg Out=zeros:16 --print Out
// EXPECT: 15 5 13 7 9 5 2 6 4 11 25 20 115 107 -1 10
StructuredBuffer<int> In;
RWStructuredBuffer<int> Out;

struct Keep { int apply(int v) { return v; } };
struct Triple { int apply(int v) { return 3 * v; } };
Keep keep() { Keep k; return k; }
template <typename Step> int step_with(int v, Step step = keep()) { return step.apply(v); }

template <int A, int B> int sum() { return A + B; }
template <typename T> T with_commas(T v, T a = sum<3, 4>(), bool b = 1 < 2, vector<T, 2> c = 2 > 3) { return v + a + b + c.x; }
template <typename T> int needs_member(T v, int fallback = T::absent) { return v + fallback; }
template <typename T> struct Counter {
    int start(int from = T::first) { return from; }
};

template <typename T> struct Box { T held; static const int tag = 2; };
template <typename T> struct Crate { T held; static const int tag = 6; };
template <template <typename> class Holder, typename T> T held_by(Holder<T> h) { return h.held; }
template <template <typename> class Holder = Box> struct Tagged { static const int tag = Holder<float>::tag; };
template <typename T> struct Arity { static const int value = 0; };
template <template <typename> class Holder, typename T> struct Arity<Holder<T> > { static const int value = sizeof(T); };
template <template <typename, int> class Vector> int total(Vector<int, 2> v) { return v.x + v.y; }

template <int N> struct Scale {
    template <typename T> T times(T v);
    template <typename T, int M> static T times(T v, T w);
};
template <int N> template <typename T> T Scale<N>::times(T v) { return v * N; }
template <int N> template <typename T, int M> T Scale<N>::times(T v, T w) { return v * N + w * M; }

[numthreads(1, 1, 1)] void main() {
    Triple triple;
    Out[0] = step_with(In[0], triple); // 3 * 5; the default would not convert
    Out[1] = step_with<Keep>(In[0]);
    Out[2] = with_commas(In[0]); // 5 + 7 + 1 + 0
    Out[3] = needs_member(In[0], In[1]);
    Counter<int> counter;
    Out[4] = counter.start(9);

    Crate<int> crate = {In[0]};
    Out[5] = held_by(crate);
    Out[6] = Tagged<>::tag;
    Out[7] = Tagged<Crate>::tag;
    Out[8] = Arity<Box<int> >::value + Arity<int>::value;
    Out[9] = total<vector>(int2(In[0], 6));

    Scale<5> five;
    Out[10] = five.times(In[0]);
    Out[11] = Scale<2>::times<int, 5>(In[0], In[1]); // 5 * 2 + 2 * 5

    Out[12] = "kil" "ns!"[In[0] - 1]; // 's'
    Out[13] = "\153\x6c"[0] + "a"[1]; // 'k', and the closing zero
    Out[14] = '\xff' + '\0';
    Out[15] = "a\0\n"[In[1]];
}
