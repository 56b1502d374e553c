// What a module asks of a device for its lanes.

// A discard demotes only where the pixel's neighbours may still need it.
// RUN: kiln compile %s -t spirv -S -T ps_6_0 -E samples_first | FileCheck %s --check-prefix=KILL --implicit-check-not=Demote
// RUN: kiln compile %s -t spirv -S -T ps_6_0 -E samples_after | FileCheck %s --check-prefix=DEMOTE --implicit-check-not=OpKill
// RUN: kiln compile %s -t spirv -S -T ps_6_0 -E samples_next_round | FileCheck %s --check-prefix=DEMOTE --implicit-check-not=OpKill
// RUN: kiln compile %s -t spirv -S -T ps_6_0 -E samples_after -fspv-extension=KHR | FileCheck %s --check-prefix=KILL --implicit-check-not=Demote
// KILL: OpImageSampleImplicitLod
// KILL: OpKill
// DEMOTE: OpExtension "SPV_EXT_demote_to_helper_invocation"
// DEMOTE: OpDemoteToHelperInvocation
Texture2D<float4> Map : register(t0);
SamplerState Filter : register(s1);
RWStructuredBuffer<float> Out : register(u2);

float4 samples_first(float2 at : AT) : SV_Target {
    float4 color = Map.Sample(Filter, at);
    clip(color.a - 0.5);
    return color + Map.SampleLevel(Filter, at, 1);
}

float4 samples_after(float2 at : AT) : SV_Target {
    clip(at.x);
    return Map.Sample(Filter, at);
}

float4 samples_next_round(float2 at : AT) : SV_Target {
    for (uint i = 0; i < Out[0]; i++) {
        at = Map.Sample(Filter, at).xy;
        clip(at.x);
    }
    return at.xyxy;
}

// RUN: kiln compile %s -t spirv -S -T ps_6_7 -E with_helpers | FileCheck %s --check-prefix=HELPERS --implicit-check-not=HelperInvocation
// HELPERS-DAG: OpCapability QuadControlKHR
// HELPERS-DAG: OpExecutionMode %with_helpers MaximallyReconvergesKHR
// HELPERS-DAG: OpExecutionMode %with_helpers RequireFullQuadsKHR
[WaveOpsIncludeHelperLanes]
float with_helpers(float x : X) : SV_Target { return WaveActiveMax(x); }

// RUN: kiln compile %s -t spirv -S -T cs_6_6 -E slope -DSIZE=4,1,1 | FileCheck %s --check-prefixes=KHR,ROW
// RUN: kiln compile %s -t spirv -S -T cs_6_6 -E slope -DSIZE=2,2,3 -fspv-extension=SPV_NV_compute_shader_derivatives | FileCheck %s --check-prefixes=NV,SQUARE
// RUN: kiln compile %s -t spirv -S -T cs_6_0 -E swap -DSIZE=8,8,1 | FileCheck %s --check-prefixes=KHR,SQUARE
// RUN: kiln compile %s -t spirv -S -T cs_6_6 -E swap -DSIZE=64,1,1 | FileCheck %s --check-prefixes=KHR,ROW
// RUN: kiln compile %s -t spirv -S -T cs_6_0 -E swap -DSIZE=64,1,1 | not grep -i derivative
// RUN: not kiln compile %s -t spirv -S -T cs_6_6 -E slope -DSIZE=4,1,2 2>&1 | FileCheck %s --check-prefix=ODD
// KHR: OpExtension "SPV_KHR_compute_shader_derivatives"
// NV: OpExtension "SPV_NV_compute_shader_derivatives"
// ROW: OpExecutionMode {{.*}} DerivativeGroupLinear
// SQUARE: OpExecutionMode {{.*}} DerivativeGroupQuads
// ODD: error: derivatives {{.*}}group
#ifdef SIZE
[numthreads(SIZE)]
void slope(uint id : SV_GroupIndex) { Out[id] = ddx(Out[id]); }

[numthreads(SIZE)]
void swap(uint id : SV_GroupIndex) { Out[id] = QuadReadAcrossX(Out[id]); }
#endif
