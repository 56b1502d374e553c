// Each plane adds an SV_ClipDistance: its product with the position, wherever that is given.
// RUN: for entry in in_struct in_parameter; do kiln compile %s -T vs_6_0 -E $entry -t dxil -o %t && %dxv %t && \
// RUN:   kiln compile %s -T vs_6_0 -E $entry -t spirv -S | grep ClipDistance || exit 1; done
// RUN: kiln compile %s -T vs_6_0 -E in_struct -t dxil -S | FileCheck %s
// RUN: not kiln compile %s -T vs_6_0 -E lacking -t dxil 2>&1 | grep 'needs a vertex shader that gives an SV_Position'
// RUN: not kiln compile %s -T vs_6_0 -E lacking -t dxil -DLOCAL 2>&1 | grep 'must be a float4 in a constant buffer'

struct Walls { float4 near, far[2]; };
cbuffer Room { Walls walls; float4 ground; };
struct Varyings { float2 uv : UV; float4 position : SV_Position; };

// CHECK: [[FAR:%[0-9]+]] = call {{.*}}cbufferLoadLegacy.f32({{.*}}, i32 2)
// CHECK: [[X:%[0-9]+]] = extractvalue {{.*}} [[FAR]], 0
// CHECK: [[FIRST:%[0-9]+]] = call float @dx.op.dot4.f32(i32 56, float 1.0{{.*}}, float 2.0{{.*}}, float 3.0{{.*}}, float 4.0{{[^,]*}}, float [[X]],
// CHECK: storeOutput.f32(i32 5, i32 2, i32 0, i8 0, float [[FIRST]])
// CHECK: cbufferLoadLegacy.f32({{.*}}, i32 3)
// CHECK: [[SECOND:%[0-9]+]] = call float @dx.op.dot4.f32
// CHECK: storeOutput.f32(i32 5, i32 3, i32 0, i8 0, float [[SECOND]])
// CHECK: !{i32 2, !"SV_ClipDistance", {{.*}}, i32 1, i8 1, i32 2, i8 0,
// CHECK: !{i32 3, !"SV_ClipDistance", {{.*}}, i32 1, i8 1, i32 2, i8 1,
[clipplanes(walls.far[1], ground)] Varyings in_struct() {
    Varyings result = {0, 0, 1, 2, 3, 4};
    return result;
}

[clipplanes(walls.near)] void in_parameter(float4 place : PLACE, out float4 position : SV_Position) { position = place; }

[clipplanes(ground)] float4 lacking() : COLOR { return 0; }

#ifdef LOCAL
static float4 mine;
[clipplanes(mine)] float4 local() : SV_Position { return 0; }
#endif
