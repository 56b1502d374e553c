// Minimum precision reaches the driver: as 16-bit operations in DXIL, and as RelaxedPrecision on Vulkan.
// RUN: kiln compile %s -T ps_6_0 -t dxil -o %t.dxil && %dxv %t.dxil
// RUN: kiln compile %s -T ps_6_0 -t dxil -S | FileCheck %s --check-prefix=DXIL
// RUN: kiln compile %s -T ps_6_0 -t spirv -S | FileCheck %s --check-prefix=VULKAN
// RUN: kiln compile %s -T ps_6_0 -t spirv -S | grep 'OpDecorate.*RelaxedPrecision' | count 8

// Saved IR and DXIL input keep it.
// RUN: kiln compile %s -T ps_6_0 -t llvm -o %t.ll
// RUN: kiln compile %t.ll -t dxil -S | FileCheck %s --check-prefix=DXIL
// RUN: kiln compile %t.dxil -t dxil -S | FileCheck %s --check-prefix=AGAIN

// DXIL: phi half
// DXIL: @dx.op.sample.f16
// DXIL: fmul fast half
// DXIL: add i16
// The same product of floats is not merged into the cheaper one.
// DXIL: fmul fast float
// AGAIN: phi half
// AGAIN: fmul fast half
// AGAIN: fmul fast float

// VULKAN-DAG: OpDecorate %Colors RelaxedPrecision
// VULKAN-DAG: OpMemberDecorate %type_Tint 0 RelaxedPrecision
// VULKAN-DAG: OpDecorate %in_var_TEXCOORD RelaxedPrecision
// VULKAN-DAG: OpDecorate %sum RelaxedPrecision

Texture2D<min16float4> Colors;
SamplerState Linear;
cbuffer Tint {
    min16float4 tint;
    min16uint taps;
};

float4 main(min16float2 uv : TEXCOORD) : SV_Target {
    min16float4 sum = 0;
    for (min16uint i = 0; i < taps; i++)
        sum += Colors.Sample(Linear, uv) * tint;
    min16float low = uv.x * uv.y;
    return float4(sum.xy, low, (float)uv.x * (float)uv.y);
}
