// LAUNCH: --global 1 --arg In=7,9,-3 --arg Bits=zeros:8 --arg Consts=zeros:10 --arg Calls=zeros:12 \
// --print Bits --print Consts --print Calls
// EXPECT: 1 2 -7 7 1 1 1 2
// EXPECT: 0 1 0 1 1 1 0 1 1 7
// EXPECT: 1 1 3 7 -1 5 14 21 7 7 14 7
StructuredBuffer<int> In;
RWStructuredBuffer<int> Bits, Consts, Calls;

// An assignment to a bit-field has the value that the field then holds.
struct Packed { uint low : 3; int step : 4; uint64_t wide : 3; };
void assign_bits() {
    Packed packed = (Packed)0;
    packed.low = In[0];
    Bits[0] = ++packed.low == 0;
    Bits[1] = 2 * (packed.low += In[1]);
    Bits[2] = (float)(packed.step = In[1]);
    Bits[3] = packed.low-- + 6;
    Bits[4] = (int)((packed.wide = In[1]) + 0);
    Bits[5] = !(packed.low = 8);
    Bits[6] = 0 + (packed.step = packed.low = In[1]);
    const Packed fixed = {10, 0, 0};
    Bits[7] = fixed.low;
}

template <class A, class B> struct same { static const int value = 0; };
template <class A> struct same<A, A> { static const int value = 1; };
template <class T> struct bare { using type = T; };
template <class T> struct bare<const T> { using type = T; };
template <class T> using frozen = const T;
template <class T> struct Box { T item; };
template <class T> struct is_box { static const int value = 0; };
template <class T> struct is_box<Box<T> > { static const int value = 1; };
typedef const float3 Fixed;
template <class T> int takes_bare(T value) { return same<T, int>::value; }
void match_const() {
    const int seven = In[0];
    Consts[0] = same<const int, int>::value;
    Consts[1] = same<bare<const int>::type, int>::value;
    Consts[2] = same<Fixed, float3>::value;
    Consts[3] = same<Fixed, frozen<float3> >::value;
    Consts[4] = same<int const, decltype(seven)>::value;
    Consts[5] = takes_bare(seven);
    Consts[6] = is_box<const Box<int> >::value;
    Consts[7] = is_box<Box<const int> >::value;
    Consts[8] = same<bare<Box<const int> >::type, Box<const int> >::value;
    Box<const int> box = {seven};
    Consts[9] = box.item;
}

enum Tier { Bronze, Silver };
int rank(float x) { return 1; }
int rank(int2 x) { return 2; }
int kind(uint x) { return 1; }
int kind(bool x) { return 2; }
int own(float x) { return 1; }
int own(int x) { return 3; }
// An intrinsic that takes the arguments hides the source's function.
int max(int a, int b) { return -1; }
int cross(int2 a, int2 b) { return -1; }
float determinant(float2 a) { return 5; }
void choose_calls() {
    Calls[0] = rank(Silver);
    Calls[1] = kind(Silver);
    Calls[2] = own(Silver);
    Calls[3] = max(In[0], In[2]);
    Calls[4] = cross(In[0].xx, In[1].xx);
    Calls[5] = determinant(float2(In[0], 1));
    // A vector of one component cuts the other operand, where a scalar would spread.
    float1 one = In[0];
    float2 row = mul(one, float2x2(2, 3, 100, 100)), column = mul(float2x2(1, 100, 2, 100), one);
    Calls[6] = row.x;
    Calls[7] = row.y;
    Calls[8] = dot(one, float3(1, 100, 100));
    Calls[9] = column.x;
    Calls[10] = column.y;
    Calls[11] = mul(float3(1, 100, 100), one);
}

[numthreads(1, 1, 1)] void main() {
    assign_bits();
    match_const();
    choose_calls();
}
