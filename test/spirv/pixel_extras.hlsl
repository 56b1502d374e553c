// RUN: kiln compile %s -T ps_6_0 -t spirv -S | FileCheck %s --implicit-check-not=InputAttachmentIndex
// CHECK: OpImageRead
// CHECK: InterpolateAtCentroid
SubpassInput<float> Depth; // of dynamic rendering, which has no index
[[vk::ext_builtin_input(/* PointCoord */ 16)]] static const float2 in_point;

float main() : SV_Target { return Depth.SubpassLoad() + EvaluateAttributeCentroid(in_point).x; }
