// On each generation, llvm-mc assembles -S to the code of the code object.
// RUN: for gpu in gfx700 gfx803 gfx900 gfx1010 gfx1030 gfx1100 gfx1201 gfx11-generic; do \
// RUN:   kiln compile %s -T cs_6_5 -t amdgpu -mcpu=$gpu -S -o %t.s && \
// RUN:   llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=$gpu -filetype=obj %t.s -o %t.o && ld.lld -shared %t.o -o %t.so && \
// RUN:   kiln compile %s -T cs_6_5 -t amdgpu -mcpu=$gpu -o %t.hsaco && \
// RUN:   llvm-objcopy -O binary -j .text %t.so %t.assembled && llvm-objcopy -O binary -j .text %t.hsaco %t.direct && \
// RUN:   cmp %t.assembled %t.direct || exit 1; done

// RUN: kiln compile %s -T cs_6_5 -t amdgpu -S | FileCheck %s
// CHECK-DAG: image_sample_l
// CHECK-DAG: image_gather4_lz
// CHECK-DAG: image_store
// CHECK-DAG: buffer_load_format
// CHECK-DAG: ds_add
// CHECK-DAG: s_barrier

Texture2D<float4> Picture;
TextureCube<float4> Sky;
Buffer<float2> Places;
SamplerState Filter;
RWTexture2D<float4> Result;
RWByteAddressBuffer Totals;
groupshared uint Total;

[numthreads(16, 8, 1)]
void main(uint2 id : SV_DispatchThreadID, uint index : SV_GroupIndex) {
    float2 place = Places[index];
    float4 colour = Picture.GatherRed(Filter, place) + Sky.SampleLevel(Filter, float3(place, 1), place.x);
    InterlockedAdd(Total, WavePrefixSum(index) + WaveReadLaneAt(index, id.y));
    GroupMemoryBarrierWithGroupSync();
    Totals.Store2(8 * index, uint2(Total, WaveActiveCountBits(colour.x > 0)));
    Result[id] = colour * WaveActiveMax(colour.y) + atan(colour.z);
}
