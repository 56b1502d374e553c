// A constant texel offset is signed, or Vulkan's validation layer finds -1 past the device's limit.
// RUN: kiln compile %s -T ps_6_0 -t spirv -S | FileCheck %s

// CHECK: %[[OFFSET:[0-9]+]] = OpConstantComposite %v2int %int_n1 %int_2
// CHECK: OpImageGather {{.*}} ConstOffset %[[OFFSET]]
// CHECK: OpImageSampleImplicitLod {{.*}} ConstOffset %int_n3

Texture2D Map;
Texture1D Ramp;
SamplerState Filter;

float4 main(float2 at : AT) : SV_Target {
    return Map.Gather(Filter, at, int2(-1, 2)) + Ramp.Sample(Filter, at.x, -3);
}
