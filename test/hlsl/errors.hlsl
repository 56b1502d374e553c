// One run reports every error, each at its place, and goes on after a syntax error.
// RUN: not kiln compile %s -T ps_6_0 -t llvm 2>&1 | FileCheck %s --implicit-check-not error:
Texture2D Image;
cbuffer Frame { float Time; };
struct Light { float3 color; };
enum class Mode { Off, On };
void pick(int2 value) {}
void pick(uint2 value) {}

float4 main(float4 position : SV_Position) : SV_Target {
    // CHECK: errors.hlsl:[[#@LINE+3]]:15: error: use of undeclared identifier 'missing'
    // CHECK-NEXT: float a = missing + 1;
    // CHECK-NEXT: ^
    float a = missing + 1;
    // CHECK: :[[#@LINE+1]]:{{.*}} error: cannot implicitly convert from 'float2' to 'float3'
    float3 b = position.xy;
    // CHECK: :[[#@LINE+1]]:{{.*}} error: 'z' is not a swizzle of 'float2'
    a = position.xy.z;
    // CHECK: :[[#@LINE+1]]:{{.*}} error: expected an expression
    a = 1 + ;
    // CHECK: :[[#@LINE+1]]:{{.*}} error: cannot assign to this: a global that is not static is set by the host
    Time = 0;
    // CHECK: :[[#@LINE+1]]:{{.*}} error: cannot assign to this: the resource is read-only
    Image[uint2(0, 0)] = 0;
    // CHECK: :[[#@LINE+1]]:{{.*}} error: an index into 'Texture2D' has 2 components, not 3
    b = Image[uint3(0, 0, 0)].rgb;
    // CHECK: :[[#@LINE+1]]:{{.*}} error: too few elements for 'Light': expected 3, have 2
    Light light = {1, 2};
    // CHECK: :[[#@LINE+1]]:{{.*}} error: no member named 'range' in 'Light'
    a = light.range;
    // CHECK: :[[#@LINE+1]]:{{.*}} error: '&' needs integers, not 'float'
    a = a & 1;
    // CHECK: :[[#@LINE+1]]:{{.*}} error: the condition of '?:' must be a scalar; select()
    b = b > 0 ? b : -b;
    // CHECK: :[[#@LINE+1]]:{{.*}} error: cannot implicitly convert from 'Mode' to 'int'
    int mode = Mode::On;
    // CHECK: :[[#@LINE+1]]:{{.*}} error: the call 'pick(float2)' is ambiguous
    pick(position.xy);
    // CHECK: :[[#@LINE+1]]:{{.*}} error: no matching function for the call 'Sample(float2)'
    Image.Sample(position.xy);
    // CHECK: :[[#@LINE+1]]:{{.*}} error: static assertion failed: too large
    static_assert(sizeof(Light) == 8, "too large");
    // CHECK: :[[#@LINE+1]]:{{.*}} error: 'break' is outside any loop or switch
    break;
    return 0;
}

struct Holder {
    // CHECK: :[[#@LINE+1]]:{{.*}} error: a data member that is a template must be static
    template <typename T> T held;
    int get() { return held<int>; }
};
