// What code that was written for fxc relies on.
// RUN: kiln compile %s -T ps_6_0 -t dxil -Gec -flegacy-resource-reservation -o %t && %dxv %t
// RUN: kiln inspect %t | FileCheck %s
// RUN: not kiln compile %s -T ps_6_0 -t dxil -HV 2016 -o %t 2>&1 | FileCheck %s --check-prefix=RENAMED
// RUN: not kiln compile %s -T ps_6_0 -t dxil -HV 2016 -ignore-line-directives -o %t 2>&1 | FileCheck %s --check-prefix=REAL
Texture2D Unused[3] : register(t0), Inside : register(t1);
Texture2D Picture;
float Gain;

// CHECK-DAG: Picture {{.*}} t3
// CHECK-DAG: SV_Position
// CHECK-DAG: SV_Target 1
// CHECK-DAG: SV_Depth
// RENAMED: material.graph:101:{{.*}} cannot assign
// REAL: legacy.hlsl:[[#@LINE+3]]:{{.*}} cannot assign
#line 100 "material.graph"
float4 main(float4 at : VPOS, out float depth : DEPTH) : COLOR1 {
    depth = Gain *= 2;
    return Picture[at.xy] * Gain;
}
