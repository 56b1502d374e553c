// Every launch, kind of record and method. No device here runs a graph, so trace.py runs one thread of each
// node. With its first seed an input's field holds its own offset, from which the values below follow.
// RUN: for flags in -O3 -Od "-O3 -Zi -Qembed_debug" "-O3 -Zpr" -enable-16bit-types; do \
// RUN:   kiln compile %s -t dxil -T lib_6_8 $flags --verify-each -o %t && %dxv %t || exit 1; done
// RUN: kiln compile %s -t dxil -T lib_6_8 -S -o %t.ll && python3 %S/Inputs/trace.py %t.ll | FileCheck %s
// RUN: kiln compile %s -t dxil -T lib_6_8 -Od -S -o %t.ll && python3 %S/Inputs/trace.py %t.ll | FileCheck %s

// Without a profile, one node makes a library. The reflection has what the metadata has.
// RUN: kiln compile %s -t dxil -E broadcast -o %t --reflect %t.json && %dxv %t
// RUN: tr -d ' \n' < %t.json | FileCheck %s --check-prefix=JSON
// JSON: "node":{"id":{"name":"tiles","index":2},"launch":"broadcasting","program_entry":true,
// JSON-SAME: "max_dispatch_grid":[16,4,1],"local_root_arguments_index":7,"inputs":[{"name":"input","writable":true,
// JSON-SAME: "globally_coherent":true,"dispatch_grid_offset":4,"tracks_sharing":true,
// JSON-SAME: "record":{"name":"Tile","kind":"struct","size":96,{{.*}}"name":"peak","offset":88,
// JSON-SAME: {"name":"more","target":{"name":"launches","index":1},"array":true,"array_size":3,"sparse":true,
// JSON-SAME: "max_records_shared_with":0,"dispatch_grid_offset":12,
// JSON-SAME: "array":true,"unbounded":true,"sparse":true,"max_records":1}]}

// Saved IR gives the same library.
// RUN: kiln compile %s -t llvm -T lib_6_8 -O0 -o %t.saved.ll && kiln compile %t.saved.ll -t dxil -S -o %t.ll
// RUN: python3 %S/Inputs/trace.py %t.ll | FileCheck %s

struct Header { uint tag; };

struct [NodeTrackRWInputSharing] Tile : Header { // offsets
    uint2 groups : SV_DispatchGrid;              // 4
    bool is_edge;                                // 12
    column_major float2x3 by_column;             // 16
    row_major float2x3 by_row;                   // 40
    double weight;                               // 64
    uint low : 3, high : 5;                      // 72
    int counts[3];                               // 76
    float peak;                                  // 88
};

struct Spot {
    float3 place;
    uint kind;
    float2x2 turns[2];
};

struct Launch {
    half2 scale;
    Header header;
    uint groups[3] : SV_DispatchGrid;
};

RWStructuredBuffer<uint> totals : register(u0);
groupshared uint shared_total[8];

void fill(inout Spot spot, float3 place) { spot.place = place; }

template <typename Records> void finish(Records records) { records.OutputComplete(); }

// The tags are the kind, the launch, the wave size, that it is a program's entry, its id, its root arguments,
// its largest grid, its input, its outputs and its group.
// CHECK-LABEL: @broadcast ((8, 15), (13, 1), (23, (32, 0, 0)), (14, true), (15, ("tiles", 2)), (16, 7),
// CHECK-SAME: (22, (16, 4, 1)), (20, ((1, 869, 2, (0, 96, 1, (4, 5, 2), 2, 8)))),
// CHECK-SAME: (21, ((1, 6, 2, (0, 48, 2, 4), 3, 8, 0, ("spots", 0)),
// CHECK-SAME: (1, 22, 2, (0, 24, 1, (12, 5, 3), 2, 4), 3, 0, 5, 3, 4, 0, 6, true, 0, ("launches", 1)),
// CHECK-SAME: (1, 10, 3, 2, 0, ("ticks", 0)), (1, 26, 3, 1, 5, -1, 6, true, 0, ("any_ticks", 0)))), (4, (8, 1, 1)))
[Shader("node")] [NodeLaunch("broadcasting")] [NodeMaxDispatchGrid(16, 4, 1)] [NumThreads(8, 1, 1)] [WaveSize(32)]
[NodeIsProgramEntry] [NodeID("tiles", 2)] [NodeLocalRootArgumentsTableIndex(7)]
void broadcast(globallycoherent RWDispatchNodeInputRecord<Tile> input, uint3 id : SV_DispatchThreadID,
               [MaxRecords(8)] NodeOutput<Spot> spots,
               [MaxRecordsSharedWith(spots)] [NodeID("launches", 1)] [NodeArraySize(3)] [AllowSparseNodes]
               NodeOutputArray<Launch> more,
               [MaxRecords(2)] EmptyNodeOutput ticks,
               [MaxRecords(1)] [UnboundedSparseNodes] EmptyNodeOutputArray any_ticks) {
    // CHECK: allocateNodeOutputRecords (createNodeOutputHandle, 0, 6, 48) 2 1
    // CHECK-NEXT: (records, 1, 38, 48, 0) + 0 = 20
    // CHECK-NEXT: (records, 1, 38, 48, 0) + 4 = 28
    // CHECK-NEXT: (records, 1, 38, 48, 0) + 8 = 36
    // CHECK-NEXT: (records, 1, 38, 48, 1) + 0 = 52
    // CHECK-NEXT: (records, 1, 38, 48, 1) + 4 = 56
    // CHECK-NEXT: (records, 1, 38, 48, 1) + 8 = 60
    // CHECK-NEXT: (records, 1, 38, 48, 1) + 12 = 158
    // CHECK-NEXT: (records, 1, 38, 48, 1) + 40 = 44
    // CHECK-NEXT: outputComplete (records, 1, 38, 48)
    ThreadNodeOutputRecords<Spot> pair = spots.GetThreadNodeOutputRecords(2);
    pair.Get().place = input.Get().by_column[1];
    pair[1].place = input.Get().by_row[1];
    pair.Get(1).kind = input.Get().is_edge + input.Get().high + input.Get().counts[2] + (uint)input.Get().weight;
    pair[1].turns[1][0][1] = input.Get().by_row[0][1];
    finish(pair);

    // CHECK-NEXT: + 80 = 85
    // CHECK-NEXT: add ((createNodeInputRecordHandle, 0, 869, 96, 0), 80)
    // CHECK-NEXT: + 0 = 9
    // CHECK-NEXT: cmpxchg ((createNodeInputRecordHandle, 0, 869, 96, 0), 0)
    // CHECK-NEXT: + 88 = 1073741824
    // CHECK-NEXT: xchg
    // CHECK-NEXT: barrierByNodeRecordHandle (createNodeInputRecordHandle, 0, 869, 96) 5
    int before;
    float peak;
    InterlockedAdd(input.Get().counts[1], 5, before);
    InterlockedCompareStore(input.Get().tag, 0, 9);
    input.Get().peak = 3;
    InterlockedExchange(input.Get().peak, 2.0, peak);
    Barrier(input, DEVICE_SCOPE | GROUP_SYNC);

    // CHECK-NEXT: allocateNodeOutputRecords (indexNodeHandle, (createNodeOutputHandle, 1, 22, 24), 2, 22, 24) 1 0
    // CHECK-NEXT: + 8 = 3
    // CHECK-NEXT: + 16 = 80
    // CHECK-NEXT: barrierByNodeRecordHandle {{.*}} 2
    // CHECK-NEXT: outputComplete
    GroupNodeOutputRecords<Launch> launch = more[2].GetGroupNodeOutputRecords(1);
    launch.Get().header.tag = peak;
    launch.Get().groups[1] = before;
    Barrier(launch, GROUP_SCOPE);
    finish(launch);

    // CHECK-NEXT: incrementOutputCount (createNodeOutputHandle, 2, 10, 0) 2 0
    // CHECK-NEXT: incrementOutputCount (indexNodeHandle, (createNodeOutputHandle, 3, 26, 0), 4, 26, 0) 1 1
    // CHECK-NEXT: barrierByMemoryType 12 3
    // CHECK-NEXT: barrierByMemoryHandle (totals, 0) 4
    // CHECK-NEXT: finishedCrossGroupSharing
    ticks.GroupIncrementOutputCount(2);
    any_ticks[input.Get().groups.x].ThreadIncrementOutputCount(1);
    Barrier(NODE_INPUT_MEMORY | NODE_OUTPUT_MEMORY, GROUP_SYNC | GROUP_SCOPE);
    Barrier(totals, DEVICE_SCOPE);
    if (input.FinishedCrossGroupSharing())
        totals[id.x] = more[id.y].IsValid() + 2 * ticks.IsValid();
}

// CHECK-LABEL: @coalesce ((8, 15), (13, 2), (15, ("coalesce", 0)), (16, -1), (20, ((1, 65, 2, (0, 48, 2, 4), 3, 8))),
[Shader("node")] [NodeLaunch("coalescing")] [NumThreads(8, 1, 1)]
void coalesce([MaxRecords(8)] GroupNodeInputRecords<Spot> spots, uint index : SV_GroupIndex) {
    shared_total[index] = index < spots.Count() ? spots[index].kind : spots.Get().turns[index & 1][1][index >> 1 & 1];
    GroupMemoryBarrierWithGroupSync();
    totals[index] = shared_total[index];
}

// CHECK-LABEL: @count ((8, 15), (13, 2), (15, ("count", 0)), (16, -1), (17, ("coalesce", 0)), (20, ((1, 9, 3, 4))),
[Shader("node")] [NodeLaunch("coalescing")] [NumThreads(1, 1, 1)] [NodeShareInputOf("coalesce")]
void count([MaxRecords(4)] EmptyNodeInput ticks) { totals[0] = ticks.Count(); }

// CHECK-LABEL: @edit ((8, 15), (13, 2), (15, ("edit", 0)), (16, -1), (20, ((1, 69, 2, (0, 48, 2, 4), 3, 2))),
// CHECK: (createNodeInputRecordHandle, 0, 69, 48, 1) + 12 = 13
[Shader("node")] [NodeLaunch("coalescing")] [NumThreads(2, 1, 1)]
void edit([MaxRecords(2)] RWGroupNodeInputRecords<Spot> spots) { spots[1].kind++; }

// CHECK-LABEL: @fixed ((8, 15), (13, 1), (15, ("fixed", 0)), (16, -1), (18, (2, 3, 4)), (20, ((1, 97,
// CHECK: ((totals, 0), 1) + 0 = 20
[Shader("node")] [NodeDispatchGrid(2, 3, 4)] [NumThreads(4, 4, 1)]
void fixed(DispatchNodeInputRecord<Launch> launch) { totals[1] = launch.Get().groups[2]; }

// CHECK-LABEL: @recurse ((8, 15), (13, 3), (15, ("recurse", 0)), (16, -1), (19, 3), (20, ((1, 33,
// CHECK-SAME: (4, (1, 1, 1)))
// CHECK-COUNT-2: outputComplete
[Shader("node")] [NodeLaunch("thread")] [NodeMaxRecursionDepth(3)]
void recurse(ThreadNodeInputRecord<Spot> spot, [MaxRecords(2)] [NodeID("recurse")] NodeOutput<Spot> again) {
    for (uint i = 0; i < spot.Get().kind % 5; i++) {
        ThreadNodeOutputRecords<Spot> next = again.GetThreadNodeOutputRecords(GetRemainingRecursionLevels() > 0);
        next.Get() = spot.Get();
        fill(next.Get(), spot.Get().place.zyx + i);
        next.OutputComplete();
    }
}

// CHECK-LABEL: @scale ((8, 15), (13, 3), (15, ("scale", 0)), (16, -1), (20, ((1, 37,
// CHECK: + 4 = 12
[Shader("node")] [NodeLaunch("thread")]
void scale(RWThreadNodeInputRecord<Launch> launch) { launch.Get().scale.y *= 3; }
