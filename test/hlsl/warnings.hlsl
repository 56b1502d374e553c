// RUN: kiln compile %s -T ps_6_0 -t llvm -o %t 2>&1 | FileCheck %s --implicit-check-not warning:
// RUN: kiln compile %s -T ps_6_0 -t llvm -o %t -Wno-conversion 2>&1 | FileCheck %s --check-prefix=QUIET
// RUN: not kiln compile %s -T ps_6_0 -t llvm -o %t -WX 2>&1 | FileCheck %s --check-prefix=STRICT
// RUN: kiln compile %s -T ps_6_0 -t llvm -o %t -w 2>&1 | count 0
// QUIET-NOT: truncation
// STRICT: error: implicit truncation
#pragma warning(disable : 3571)
#pragma of some other compiler

// CHECK: :[[#@LINE+1]]:{{.*}} warning: the output 'result' is never given a value [-Wparameter-usage]
void forgets(out float result) {}
// CHECK: :[[#@LINE+1]]:{{.*}} warning: the output 'result' is not given a value on every path
void sometimes(float x, out float result) { if (x > 0) result = x; }
void always(float x, out float result) { if (x > 0) result = x; else sincos(x, result, x); }
bool tries(float x, out float result) { if (x < 0) return false; result = x; return true; }

// CHECK: :[[#@LINE+1]]:{{.*}} warning: effect state block ignored
SamplerState Smooth { Filter = MIN_MAG_MIP_LINEAR; };
// CHECK: :[[#@LINE+1]]:{{.*}} warning: effect technique ignored
technique10 Draw { pass First { SetPixelShader(CompileShader(ps_4_0, main())); } }

float4 main(float4 color : COLOR) : SV_Target {
    // CHECK: :[[#@LINE+1]]:{{.*}} warning: implicit truncation of vector type 'float4' to 'float3' [-Wconversion]
    float3 first = color;
#pragma dxc diagnostic push
#pragma dxc diagnostic ignored "-Wconversion"
    float3 second = color;
#pragma dxc diagnostic pop
    // CHECK: :[[#@LINE+1]]:{{.*}} warning: implicit truncation
    float2 third = color;
    // CHECK: :[[#@LINE+1]]:{{.*}} warning: this condition assigns
    if (third.x = 1)
        discard;
    return float4(first + second, third.y);
}
