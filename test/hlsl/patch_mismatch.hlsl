// The patch function sees the control points that the hull shader takes and gives, and no others.
// RUN: not kiln compile %s -T hs_6_0 -t dxil -D 'PATCH=InputPatch<Other, 2>' 2>&1 | FileCheck %s -DSIDE=input
// RUN: not kiln compile %s -T hs_6_0 -t spirv -D 'PATCH=OutputPatch<Other, 2>' 2>&1 | FileCheck %s -DSIDE=output
// RUN: kiln compile %s -T hs_6_0 -t dxil -D 'PATCH=InputPatch<Alike, 2>' -o %t && %dxv %t

struct Point { float4 position : POSITION; };
struct Alike { float4 place : POSITION; };
struct Other { float4 color : COLOR; };

// CHECK: :[[#@LINE+1]]:{{.*}} error: this patch has 'color', which the hull shader's [[SIDE]] lacks
void factors(PATCH patch, out float edges[2] : SV_TessFactor) { edges[0] = edges[1] = 1; }

[domain("isoline")] [outputcontrolpoints(2)] [partitioning("integer")] [outputtopology("line")]
[patchconstantfunc("factors")]
Point main(InputPatch<Point, 2> points, uint i : SV_OutputControlPointID) { return points[i]; }
