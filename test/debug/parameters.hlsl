// Parameters that lie in no memory of the shader's have copies, which follow each store.
// RUN: kiln dxc %s -T lib_6_3 -Od -Zi -Qembed_debug -Fo %t.dxil && %dxv %t.dxil
// RUN: %if dxc %{ dxc -dumpbin %t.dxil | FileCheck %s --check-prefix=PAYLOAD %}
// RUN: kiln dxc %s -T lib_6_3 -Od -spirv -fspv-debug=vulkan -Fo %t.spv && %spirv-val %t.spv
// RUN: kiln dxc %s -T ds_6_0 -E place -Od -Zi -Qembed_debug -Fo %t.dxil && %dxv %t.dxil
// RUN: %if dxc %{ dxc -dumpbin %t.dxil | FileCheck %s --check-prefix=PATCH %}
struct Payload {
    uint depth;
    float3 color;
};

void tint(inout float3 color) {
    // PAYLOAD: store float 7.0
    // PAYLOAD: dbg.value(metadata float 7.0{{.*}} var:"color" !DIExpression(DW_OP_bit_piece, 32, 32) func:"tint"
    // PAYLOAD: dbg.value(metadata float 7.0{{.*}} var:"payload" !DIExpression(DW_OP_bit_piece, 64, 32) func:"miss"
    color.y = 7;
}

[shader("miss")]
void miss(inout Payload payload) {
    tint(payload.color);
    // PAYLOAD: [[DEEPER:%[0-9]+]] = add i32
    // PAYLOAD: dbg.value(metadata i32 [[DEEPER]], {{.*}} var:"payload" !DIExpression(DW_OP_bit_piece, 0, 32)
    payload.depth++;
}

struct Corner {
    float2 at : AT;
};

// PATCH: [[LAST:%[0-9]+]] = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 1, i32 2)
// PATCH: dbg.value(metadata float [[LAST]], {{.*}} var:"corners" !DIExpression(DW_OP_bit_piece, 160, 32)
[domain("tri")]
float4 place(const OutputPatch<Corner, 3> corners, float edges[3] : SV_TessFactor, float inside : SV_InsideTessFactor)
    : SV_Position {
    return corners[1].at.xyxy;
}
