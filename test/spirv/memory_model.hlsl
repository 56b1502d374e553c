// RUN: kiln compile %s -T cs_6_0 -t spirv -S -fspv-use-vulkan-memory-model | FileCheck %s --implicit-check-not=Coherent
// CHECK: OpMemoryModel Logical Vulkan
// CHECK: OpStore {{.*}} MakePointerAvailable|NonPrivatePointer
// CHECK: OpControlBarrier
// CHECK: OpLoad {{.*}} MakePointerVisible|NonPrivatePointer
// CHECK: OpImageWrite {{.*}} MakeTexelAvailable|NonPrivateTexel
globallycoherent RWStructuredBuffer<uint> Words;
globallycoherent RWTexture2D<uint> Image;

[numthreads(2, 1, 1)] void main(uint id : SV_GroupIndex) {
    Words[id] = id;
    DeviceMemoryBarrierWithGroupSync();
    Image[uint2(id, 0)] = Words[id ^ 1];
}
