// Each misuse of a node, a barrier or a hit object is an error at its line.
// RUN: for case in $(seq 47); do not kiln compile %s -t dxil -T lib_6_9 -DCASE=$case -o %t 2>&1 || exit 1; done \
// RUN:   | FileCheck %s
// RUN: for case in 101 102 103 104; do not kiln compile %s -t dxil -T lib_6_8 -DCASE=$case -o %t 2>&1 || exit 1; done \
// RUN:   | FileCheck %s --check-prefix=OLD
// RUN: not kiln compile %s -t dxil -T lib_6_7 -DCASE=105 -o %t 2>&1 | FileCheck %s --check-prefix=OLDER
// RUN: not kiln compile %s -t spirv -T lib_6_9 -DCASE=101 -o %t 2>&1 | FileCheck %s --check-prefix=VULKAN-HIT

#define NODE [Shader("node")] [NumThreads(4, 1, 1)]
#define BROADCASTING NODE [NodeDispatchGrid(1, 1, 1)]
#define COALESCING NODE [NodeLaunch("coalescing")]
#define THREAD [Shader("node")] [NodeLaunch("thread")]
#define RAYS [shader("raygeneration")]
#define ONE(output) ThreadNodeOutputRecords<Item> one = output.GetThreadNodeOutputRecords(1)

struct Item { uint size; };
struct [NodeTrackRWInputSharing] Tracked { uint size; };
RWStructuredBuffer<uint> sizes;
RaytracingAccelerationStructure scene;

#if CASE == 1
// CHECK: :[[#@LINE+1]]:{{.*}}takes 1 to 65535 groups along each axis
NODE [NodeDispatchGrid(65536, 1, 1)] void f() {}
#elif CASE == 2
// CHECK: :[[#@LINE+1]]:{{.*}}at most 16777215 in all
NODE [NodeDispatchGrid(4096, 4096, 1)] void f() {}
#elif CASE == 3
// CHECK: :[[#@LINE+1]]:{{.*}}a broadcasting node needs the attribute 'NodeDispatchGrid'
NODE void f() {}
#elif CASE == 4
// CHECK: :[[#@LINE+1]]:{{.*}}'NodeMaxDispatchGrid' cannot stand beside
BROADCASTING [NodeMaxDispatchGrid(2, 2, 2)] void f() {}
#elif CASE == 5
// CHECK: :[[#@LINE+1]]:{{.*}}needs an input record with a field that is SV_DispatchGrid
NODE [NodeMaxDispatchGrid(2, 2, 2)] void f(DispatchNodeInputRecord<Item> item) {}
#elif CASE == 6
// CHECK: :[[#@LINE+1]]:{{.*}}'NodeDispatchGrid' is only for broadcasting nodes
COALESCING [NodeDispatchGrid(1, 1, 1)] void f() {}
#elif CASE == 7
// CHECK: :[[#@LINE+1]]:{{.*}}must be 1, 1, 1 for a thread node
THREAD [NumThreads(2, 1, 1)] void f() {}
#elif CASE == 8
// CHECK: :[[#@LINE+1]]:{{.*}}'sometimes' is not a value
NODE [NodeLaunch("sometimes")] void f() {}
#elif CASE == 9
// CHECK: :[[#@LINE+1]]:{{.*}}'NodeMaxRecursionDepth' may be at most 32
THREAD [NodeMaxRecursionDepth(33)] void f() {}
#elif CASE == 10
// CHECK: :[[#@LINE+1]]:{{.*}}the input of a thread node must be ThreadNodeInputRecord
THREAD void f(DispatchNodeInputRecord<Item> item) {}
#elif CASE == 11
// CHECK: :[[#@LINE+1]]:{{.*}}a node may have only one input
THREAD void f(ThreadNodeInputRecord<Item> a, ThreadNodeInputRecord<Item> b) {}
#elif CASE == 12
// CHECK: :[[#@LINE+1]]:{{.*}}must be a RWDispatchNodeInputRecord
BROADCASTING void f(DispatchNodeInputRecord<Tracked> item) {}
#elif CASE == 13
// CHECK: :[[#@LINE+1]]:{{.*}}needs a record whose struct has [NodeTrackRWInputSharing]
BROADCASTING void f(RWDispatchNodeInputRecord<Item> item) { item.FinishedCrossGroupSharing(); }
#elif CASE == 14
// CHECK: :[[#@LINE+1]]:{{.*}}'MaxRecords' is only for outputs, and
THREAD void f([MaxRecords(2)] ThreadNodeInputRecord<Item> item) {}
#elif CASE == 15
// CHECK: :[[#@LINE+1]]:{{.*}}'AllowSparseNodes' is only for a node's outputs
THREAD void f([AllowSparseNodes] ThreadNodeInputRecord<Item> item) {}
#elif CASE == 16
// CHECK: :[[#@LINE+1]]:{{.*}}must name another output
THREAD void f([MaxRecordsSharedWith(items)] NodeOutput<Item> items) {}
#elif CASE == 17
// CHECK: :[[#@LINE+1]]:{{.*}}cannot stand beside 'MaxRecordsSharedWith'
THREAD void f([MaxRecords(1)] [MaxRecordsSharedWith(b)] EmptyNodeOutput a, EmptyNodeOutput b) {}
#elif CASE == 18
// CHECK: :[[#@LINE+1]]:{{.*}}'NodeArraySize' is only for a NodeOutputArray
THREAD void f([NodeArraySize(2)] NodeOutput<Item> items) {}
#elif CASE == 19
// CHECK: :[[#@LINE+1]]:{{.*}}cannot bound an array
THREAD void f([NodeArraySize(2)] [UnboundedSparseNodes] EmptyNodeOutputArray ticks) {}
#elif CASE == 20
// CHECK: :[[#@LINE+1]]:{{.*}}several outputs are a NodeOutputArray
THREAD void f(NodeOutput<Item> items[2]) {}
#elif CASE == 21
// CHECK: :[[#@LINE+1]]:{{.*}}this shader cannot take 'EmptyNodeOutput'
[Shader("compute")] [NumThreads(1, 1, 1)] void f(EmptyNodeOutput ticks) {}
#elif CASE == 22
// CHECK: :[[#@LINE+1]]:{{.*}}only one SV_DispatchGrid
struct Two { uint a : SV_DispatchGrid, b : SV_DispatchGrid; }; THREAD void f(NodeOutput<Two> twos) {}
#elif CASE == 23
// CHECK: :[[#@LINE+1]]:{{.*}}SV_DispatchGrid must be 1 to 3 of uint
struct Real { float2 a : SV_DispatchGrid; }; THREAD void f(NodeOutput<Real> reals) {}
#elif CASE == 24
// CHECK: :[[#@LINE+1]]:{{.*}}must be a struct
THREAD void f(NodeOutput<float> reals) {}
#elif CASE == 25
// CHECK: :[[#@LINE+1]]:{{.*}}must be a struct that is not empty
struct None {}; THREAD void f(NodeOutput<None> nones) {}
#elif CASE == 26
// CHECK: :[[#@LINE+1]]:{{.*}}must be a struct that holds no objects
struct Held { Texture2D map; }; THREAD void f(NodeOutput<Held> maps) {}
#elif CASE == 27
// CHECK: :[[#@LINE+1]]:{{.*}}the record is read-only
THREAD void f(ThreadNodeInputRecord<Item> item) { item.Get().size = 1; }
#elif CASE == 28
// CHECK: :[[#@LINE+1]]:{{.*}}no matching function for the call 'Get
THREAD void f(ThreadNodeInputRecord<Item> item) { item.Get(1); }
#elif CASE == 29
// CHECK: :[[#@LINE+1]]:{{.*}}a node with this launch does not have
COALESCING void f(uint3 id : SV_DispatchThreadID) {}
#elif CASE == 30
// CHECK: :[[#@LINE+1]]:{{.*}}the host cannot provide 'EmptyNodeOutput'
EmptyNodeOutput ticks;
#elif CASE == 31
// CHECK: :[[#@LINE+1]]:{{.*}}used after their OutputComplete
THREAD void f(NodeOutput<Item> items) { ONE(items); one.OutputComplete(); one.Get().size = 1; }
#elif CASE == 32
// CHECK: :[[#@LINE+1]]:{{.*}}used before it is given a value
THREAD void f() { ThreadNodeOutputRecords<Item> one; one.OutputComplete(); }
#elif CASE == 33
// CHECK: :[[#@LINE+1]]:{{.*}}cannot choose among a node's outputs
THREAD void f(EmptyNodeOutput a, EmptyNodeOutput b) { if (sizes[0]) a = b; a.ThreadIncrementOutputCount(1); }
#elif CASE == 34
// CHECK: :[[#@LINE+1]]:{{.*}}only a broadcasting one can take derivatives
COALESCING void f(uint i : SV_GroupIndex) { sizes[0] = ddx((float)i); }
#elif CASE == 35
// CHECK: :[[#@LINE+1]]:{{.*}}this needs a group, and a thread node has none
THREAD void f() { GroupMemoryBarrierWithGroupSync(); }
#elif CASE == 36
// CHECK: :[[#@LINE+1]]:{{.*}}a thread node has no group shared memory
groupshared uint shared_sizes[4]; THREAD void f() { sizes[0] = shared_sizes[sizes[1]]++; }
#elif CASE == 37
// CHECK: :[[#@LINE+1]]:{{.*}}need a group, and this shader has none
THREAD void f() { Barrier(UAV_MEMORY, GROUP_SYNC); }
#elif CASE == 38
// CHECK: :[[#@LINE+1]]:{{.*}}only a node has NODE_INPUT_MEMORY
RAYS void f() { Barrier(NODE_INPUT_MEMORY, 0); }
#elif CASE == 39
// CHECK: :[[#@LINE+1]]:{{.*}}DEVICE_SCOPE needs memory that other groups can see
COALESCING void f(GroupNodeInputRecords<Item> items) { Barrier(items, DEVICE_SCOPE); }
#elif CASE == 40
// CHECK: :[[#@LINE+1]]:{{.*}}GROUP_SCOPE needs memory that other threads can see
COALESCING void f(NodeOutput<Item> items) { ONE(items); Barrier(one, GROUP_SCOPE); }
#elif CASE == 41
// CHECK: :[[#@LINE+1]]:{{.*}}the memory of a barrier must be made of
THREAD void f() { Barrier(16, 0); }
#elif CASE == 42
// CHECK: :[[#@LINE+1]]:{{.*}}the semantics of a barrier must be made of
THREAD void f() { Barrier(0, 16); }
#elif CASE == 43
// CHECK: :[[#@LINE+1]]:{{.*}}only a ray generation shader has REORDER_SCOPE
THREAD void f() { Barrier(UAV_MEMORY, REORDER_SCOPE); }
#elif CASE == 44
// CHECK: :[[#@LINE+1]]:{{.*}}'reorder' is not available in a shader of stage miss
[shader("miss")] void f(inout Item item) { dx::MaybeReorderThread(1, 1); }
#elif CASE == 45
// CHECK: :[[#@LINE+1]]:{{.*}}'reordercoherent' applies only to writable resources
reordercoherent Texture2D map;
#elif CASE == 46
// CHECK: :[[#@LINE+1]]:{{.*}}RAY_FLAG_FORCE_OMM_2_STATE needs a query with
RAYS void f() { RayQuery<RAY_FLAG_FORCE_OMM_2_STATE> query; }
#elif CASE == 47
// CHECK: :[[#@LINE+1]]:{{.*}}RAY_FLAG_FORCE_OMM_2_STATE needs a query with
RAYS void f() { RayQuery<0> q; q.TraceRayInline(scene, RAY_FLAG_FORCE_OMM_2_STATE, 1, (RayDesc)0); }
#elif CASE == 101
// OLD: :[[#@LINE+2]]:{{.*}}needs shader model 6.9
// VULKAN-HIT: :[[#@LINE+1]]:{{.*}}cannot be expressed in Vulkan SPIR-V
RAYS void f() { dx::MaybeReorderThread(1, 1); }
#elif CASE == 102
// OLD: :[[#@LINE+1]]:{{.*}}REORDER_SCOPE needs shader model 6.9
RAYS void f() { Barrier(UAV_MEMORY, REORDER_SCOPE); }
#elif CASE == 103
// OLD: :[[#@LINE+1]]:{{.*}}'reordercoherent' needs shader model 6.9
reordercoherent RWBuffer<uint> log; RAYS void f() { log[0] = 1; }
#elif CASE == 104
// OLD: :[[#@LINE+1]]:{{.*}}needs shader model 6.9
RAYS void f() { RayQuery<0, RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS> query; }
#elif CASE == 105
// OLDER: :[[#@LINE+1]]:{{.*}}a node needs shader model 6.8
THREAD void f() {}
#endif
