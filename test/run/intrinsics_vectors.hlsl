// The intrinsics of whole vectors and matrices. `One` is 1 at run time, and FOLDED makes it a constant.
// LAUNCH: --global 1 --arg One=1 --arg Out=zeros:68 --print Out
// EXPECT: 32 13 5 0 0.6 0 -0.8 -3 6 -3 1 2 0 0.3 -0.953939 0 0 1 2 -1 -2 -1 -2 \
//     5 11 7 10 7 10 15 22 3 6 1 4 2 5 3 6 -2 0 24 7 1 12 3 8 1 0.5 0.25 1 1 0 0 1 127 63 255 0 \
//     1 0 1 0 5 2 1 2 2
// LAUNCH: -D FOLDED --global 1 --arg Out=zeros:68 --print Out
// EXPECT: 32 13 5 0 0.6 0 -0.8 -3 6 -3 1 2 0 0.3 -0.953939 0 0 1 2 -1 -2 -1 -2 \
//     5 11 7 10 7 10 15 22 3 6 1 4 2 5 3 6 -2 0 24 7 1 12 3 8 1 0.5 0.25 1 1 0 0 1 127 63 255 0 \
//     1 0 1 0 5 2 1 2 2
// TOLERANCE: 1e-3
#ifdef FOLDED
static const float One = 1;
#else
float One;
#endif
RWStructuredBuffer<float> Out;

static uint at;
void put(float x) { Out[at++] = x; }
void put(float2 v) { put(v.x), put(v.y); }
void put(float3 v) { put(v.xy), put(v.z); }
void put(float4 v) { put(v.xy), put(v.zw); }

[numthreads(1, 1, 1)]
void main() {
    float3 a = float3(1, 2, 3) * One, b = float3(4, 5, 6) * One;
    float2 up = float2(0, One), v = a.xy;
    put(dot(a, b));
    put(length(float3(3, -4, 12) * One));
    put(distance(v, b.xz));
    put(length(a - float3(1, 2, 3)));
    put(normalize(float3(3, 0, -4) * One));
    put(cross(a, b));
    put(reflect(float3(1, -2, 0) * One, float3(up, 0)));
    put(refract(float2(0.6, -0.8), up, 0.5));
    put(refract(float2(0.6, -0.8), up, 2)); // total reflection
    put(faceforward(v, -up, up));
    put(faceforward(v, up, up));
    put(faceforward(v, up, up.yx)); // at a right angle

    float2x2 m = float2x2(1, 2, 3, 4) * One;
    put(mul(m, v));
    put(mul(v, m));
    put((float4)mul(m, m));
    put(mul(a.z, v));
    float3x2 turned = transpose(float2x3(a, b));
    put(turned[0]), put(turned[1]), put(turned[2]);
    put(determinant(m));
    put(determinant(float3x3(a, b, 7, 8, 9)));
    put(determinant(float4x4(One, 9, 8, 7, 0, 2, 6, 5, 0, 0, 3, 4, 0, 0, 0, 4)));
    put(determinant(float1x1(7 * One)));
    put(dst(float4(a, 9), float4(b.xz, 7, 8)));
    put(lit(0.5 * One, 0.5, 2));
    put(lit(-One, 0.5, 2));
    put((float4)D3DCOLORtoUBYTE4(float4(One, 0.25, 0.5, 0)));

    int3 some = int3(0, -One, 0);
    put((float)any(some)), put((float)all(some)), put((float)all(m)), put((float)any(a * 0));
    put(select(and(some, a > 0).yx, b.yz, v));
    put(select(or(some, a > 2), b.yxz - 2, a).xy);
    put((float)dot(some, int3(7, -2, 9)));
}
