// Shapes of code that decide what a driver makes of it.
// DEFINE: %{vulkan} = kiln compile %s -t spirv -S -T vs_6_0 -E
// DEFINE: %{dxil} = kiln compile %s -t dxil -S -T vs_6_0 -E
// RUN: %{vulkan} hinted | FileCheck %s --check-prefix=HINTED --implicit-check-not="= OpSelect"
// RUN: %{dxil} hinted | FileCheck %s --check-prefix=HINTED-DXIL --implicit-check-not=select
// RUN: %{vulkan} copied | FileCheck %s --check-prefix=COPIED --implicit-check-not=_ptr_Function
// RUN: %{dxil} copied | FileCheck %s --check-prefix=COPIED --implicit-check-not=alloca
// RUN: %{vulkan} table | FileCheck %s --check-prefix=TABLE
// RUN: %{vulkan} passed | FileCheck %s --check-prefix=PASSED
// RUN: kiln compile %s -t spirv -S -T cs_6_0 -E reduce | FileCheck %s --check-prefix=REDUCE
// RUN: kiln compile %s -t dxil -S -T cs_6_0 -E reduce | FileCheck %s --check-prefix=REDUCE-DXIL

// HINTED-COUNT-2: DontFlatten
// HINTED-DXIL-COUNT-2: br i1 {{.*}} !dx.controlflow.hints
float4 hinted(float4 x : X) : SV_Position {
    [branch] if (x.x > 0)
        x.y += 2;
    [branch] if (x.z > 0)
        x.w *= 3;
    else
        x.w -= 4;
    return x;
}

struct Bones { float4x4 poses[8]; float4 tints[8]; };
ConstantBuffer<Bones> Skeleton;
Buffer<uint> Joints;
struct Skinning { Buffer<uint> joints; Bones bones; vector<bool, 2> flags; };
// COPIED: copied
float4 copied(float4 x : X, uint vertex : SV_VertexID) : SV_Position {
    Skinning skinning;
    skinning.joints = Joints;
    skinning.bones = Skeleton;
    skinning.flags = x.xy > 0;
    uint joint = skinning.joints[vertex];
    return mul(skinning.bones.poses[joint], x) + skinning.bones.tints[joint] * skinning.flags.y;
}

// TABLE: OpVariable %_ptr_Private__arr_v4float
// TABLE-NOT: OpVariable %_ptr_Private
float4 corner(float angle) { return float4(cos(angle), sin(angle), angle, 1 / angle); }
float4 table(uint vertex : SV_VertexID) : SV_Position {
    float4 corners[3] = {corner(1), corner(3), corner(5)};
    return corners[vertex];
}

// Each of the matrix's two rows is stored whole.
// PASSED: %[[FIRST:[0-9]+]] = OpAccessChain %_ptr_Output_v3float %{{.*}} %uint_0
// PASSED-NEXT: OpStore %[[FIRST]]
// PASSED: %[[SECOND:[0-9]+]] = OpAccessChain %_ptr_Output_v3float %{{.*}} %uint_1
// PASSED-NEXT: OpStore %[[SECOND]]
// PASSED-NOT: OpStore
void passed(float3 x : X, float3 y : Y, out float2x3 frame : FRAME) {
    frame = float2x3(x, y);
}

// REDUCE: OpLoopMerge {{.*}} Unroll
// REDUCE: OpControlBarrier
// REDUCE-NOT: OpControlBarrier
// REDUCE-DXIL-COUNT-3: call void @dx.op.barrier
groupshared float Sums[8];
RWBuffer<float> Totals;
[numthreads(8, 1, 1)] void reduce(uint lane : SV_GroupIndex) {
    Sums[lane] = Totals[lane];
    [unroll] for (uint gap = 4; gap; gap >>= 1) {
        GroupMemoryBarrierWithGroupSync();
        if (lane < gap)
            Sums[lane] += Sums[lane + gap];
    }
    Totals[lane] = Sums[lane];
}
