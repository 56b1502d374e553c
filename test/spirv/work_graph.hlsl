// No device here runs a graph, and only a recent SPIRV-Tools reads one.
// RUN: kiln compile %s -T lib_6_8 -t spirv -Od -o %t.plain --verify-each
// RUN: kiln compile %s -T lib_6_8 -t spirv -o %t --reflect - | FileCheck %s --check-prefix=NEEDS
// RUN: %if recent-spirv-tools %{ %spirv-val --target-env vulkan1.3 %t.plain && %spirv-val --target-env vulkan1.3 %t %}
// RUN: %if recent-spirv-tools %{ spirv-dis %t | FileCheck %s %}
// NEEDS: "VK_AMDX_shader_enqueue"

// CHECK-DAG: OpExecutionModeId %spread ShaderIndexAMDX %uint_2
// CHECK-DAG: OpExecutionModeId %spread MaxNumWorkgroupsAMDX %uint_16 %uint_4 %uint_1
// CHECK-DAG: OpExecutionMode %gather CoalescingAMDX
// CHECK-DAG: OpExecutionModeId %gather MaxNodeRecursionAMDX %uint_3
// CHECK-DAG: OpMemberDecorate %Tile 1 PayloadDispatchIndirectAMDX
// CHECK-DAG: OpMemberDecorate %Spot 1 Offset 12
// CHECK-DAG: OpDecorateId [[SPOTS:%.+]] PayloadNodeBaseIndexAMDX %uint_1
// CHECK-DAG: OpDecorateId [[SPOTS]] PayloadNodeArraySizeAMDX %uint_3
// CHECK-DAG: OpDecorateId [[SPOTS]] NodeMaxPayloadsAMDX %uint_8
// CHECK-DAG: OpDecorateId %{{.+}} NodeSharesPayloadLimitsWithAMDX [[SPOTS]]
// CHECK-DAG: OpConstantStringAMDX "places"
struct [NodeTrackRWInputSharing] Tile { uint kind; uint2 groups : SV_DispatchGrid; };
struct Spot { float3 place; uint kind; };
RWStructuredBuffer<uint> Totals;

// CHECK-LABEL: %spread = OpFunction
[Shader("node")] [NodeID("tiles", 2)] [NodeMaxDispatchGrid(16, 4, 1)] [NumThreads(8, 1, 1)]
void spread(globallycoherent RWDispatchNodeInputRecord<Tile> tile,
            [MaxRecords(8)] [NodeID("places", 1)] [NodeArraySize(3)] NodeOutputArray<Spot> spots,
            [MaxRecordsSharedWith(spots)] EmptyNodeOutput ticks) {
    // CHECK: [[PAIR:%.+]] = OpAllocateNodePayloadsAMDX {{.*}} %uint_4 %uint_2 %uint_1
    // CHECK: OpAccessChain %_ptr_NodePayloadAMDX_uint %tile %uint_0 %uint_0
    // CHECK: OpAccessChain %_ptr_NodePayloadAMDX_uint [[PAIR]] %uint_1 %uint_1
    // CHECK: OpEnqueueNodePayloadsAMDX [[PAIR]]
    ThreadNodeOutputRecords<Spot> pair = spots[1].GetThreadNodeOutputRecords(2);
    pair[1].kind = tile.Get().kind;
    pair.OutputComplete();
    // CHECK: [[TICKS:%.+]] = OpAllocateNodePayloadsAMDX {{.*}} %uint_2 %uint_5 %uint_0
    // CHECK: OpEnqueueNodePayloadsAMDX [[TICKS]]
    ticks.GroupIncrementOutputCount(5);
    // CHECK: OpControlBarrier
    // CHECK: OpFinishWritingNodePayloadAMDX %bool %tile
    // CHECK: OpIsNodePayloadValidAMDX %bool
    Barrier(tile, DEVICE_SCOPE | GROUP_SYNC);
    if (tile.FinishedCrossGroupSharing())
        Totals[0] = ticks.IsValid();
#ifdef ATOMIC
    // RUN: not kiln compile %s -T lib_6_8 -t spirv -DATOMIC -o %t 2>&1 | FileCheck %s --check-prefix=ATOMIC
    InterlockedAdd(tile.Get().kind, 1); // ATOMIC: :[[#@LINE]]:{{.*}} an atomic on a node's record cannot
#endif
}

// CHECK-LABEL: %gather = OpFunction
// CHECK: OpNodePayloadArrayLengthAMDX %uint %given
[Shader("node")] [NodeLaunch("coalescing")] [NumThreads(8, 1, 1)] [NodeMaxRecursionDepth(3)]
void gather([MaxRecords(8)] GroupNodeInputRecords<Spot> given, [MaxRecords(1)] [NodeID("gather")] NodeOutput<Spot> again) {
    Totals[1] = given.Count() + GetRemainingRecursionLevels();
}
