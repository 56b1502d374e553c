// The types of expressions and the choice among overloads, as dxc has them. The assertions are the test.
// RUN: kiln compile %s -T cs_6_2 -t llvm -enable-16bit-types -w -o %t
// RUN: kiln compile %s -T cs_6_2 -t llvm -enable-16bit-types -w -o %t -HV 202x
// RUN: %if dxc %{ dxc %s -T cs_6_2 -enable-16bit-types -no-warnings -Fo %t %}
// RUN: %if dxc %{ dxc %s -T cs_6_2 -enable-16bit-types -no-warnings -Fo %t -HV 202x %}
template <typename A, typename B> struct Same { static const bool holds = false; };
template <typename A> struct Same<A, A> { static const bool holds = true; };
#define HAS_TYPE(expression, type) _Static_assert(Same<__decltype(expression), type>::holds, #expression)

bool pick(int x);
float pick(uint x);
double pick(float x);
half pick(float3 x);

namespace shapes {
enum Kind { Round, Square };
struct Box { int16_t side; double volume; uint low : 4; uint high : 28; };
int2 measure(Box box);
}

[numthreads(1, 1, 1)]
void main() {
    bool b; int i; uint u; int64_t l; half h; float f; float3 v; float2x3 m; uint16_t w; shapes::Box box;
    HAS_TYPE(i + u, uint);
    HAS_TYPE(b & b, int);
    HAS_TYPE(i + h, half);
    HAS_TYPE(w << l, uint16_t);
    HAS_TYPE(v < f, bool3);
    HAS_TYPE(abs(b), float);
    HAS_TYPE(sqrt(i), float);
    HAS_TYPE(mul(m, v), float2);
    HAS_TYPE(transpose(m), float3x2);
    HAS_TYPE(pick(i), bool);
    HAS_TYPE(pick(w), float);
    HAS_TYPE(pick(h), double);
    HAS_TYPE(pick(v > 0), half);
    HAS_TYPE(measure(box), int2);
#if __HLSL_VERSION > 2021
    HAS_TYPE(h * 2.0, float);
    HAS_TYPE(b ? u + 0u : l + 0ll, int64_t);
#else
    HAS_TYPE(h * 2.0, half);
    HAS_TYPE(b ? u + 0u : l + 0ll, uint64_t);
#endif
    _Static_assert(sizeof(shapes::Box) == 24, "");
    using namespace shapes;
    Kind Kind = Kind::Square;
}
