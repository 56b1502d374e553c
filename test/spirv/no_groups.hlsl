// A stage without groups has neither their memory nor their barriers, and that is an error in the source.
// RUN: %status kiln compile %s -T ps_6_0 -t spirv -DMEMORY -o %t | FileCheck %s -DWHAT="group shared memory"
// RUN: %status kiln compile %s -T ps_6_0 -t spirv -DBARRIER -o %t | FileCheck %s -DWHAT="a group's barrier"
// RUN: kiln compile %s -T ps_6_0 -t spirv -o %t
// CHECK: no_groups.hlsl:{{[0-9:]+}} error: [[WHAT]], in a stage without groups, cannot be expressed
// CHECK: status 1
groupshared float tile[4];

float main(uint i : I) : SV_Target {
    DeviceMemoryBarrier();
#ifdef BARRIER
    GroupMemoryBarrierWithGroupSync();
#endif
#ifdef MEMORY
    tile[i] = 1;
    return tile[i / 2];
#endif
    return 0;
}
