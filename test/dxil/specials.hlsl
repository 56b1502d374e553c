// What gives NaN only for infinity or NaN is written without `fast`, under which a driver would fold it.
// RUN: kiln compile %s -T vs_6_0 -t dxil -S | FileCheck %s
// CHECK: fmul float %{{.*}}, 0.0
// CHECK: fsub float
// CHECK: fdiv float
// CHECK: fmul fast float
float4 main(float4 at : AT) : SV_Position { return float4(0 * at.x, at.y - at.y, at.z / at.z, at.w * 3); }
