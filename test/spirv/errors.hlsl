// What Vulkan does not allow is an error at its line, and not a fault of Kiln's.
// DEFINE: %{refuses} = not kiln compile %s -t spirv -o %t -T
// RUN: %{refuses} ps_6_0 -E overlap 2>&1 | FileCheck %s --check-prefix=OVERLAP
// RUN: %{refuses} ps_6_0 -E straddle 2>&1 | FileCheck %s --check-prefix=STRADDLE
// RUN: %{refuses} vs_6_0 -E twice 2>&1 | FileCheck %s --check-prefix=TWICE
// RUN: %{refuses} ps_6_0 -E misplaced 2>&1 | FileCheck %s --check-prefix=MISPLACED
// RUN: %{refuses} ps_6_0 -E mistyped 2>&1 | FileCheck %s --check-prefix=MISTYPED
// RUN: %{refuses} ps_6_0 -E green 2>&1 | FileCheck %s --check-prefix=GREEN

// OVERLAP: errors.hlsl:[[@LINE+1]]:{{.*}} error: in 'Packed', 'after' overlaps 'matrix3'
cbuffer Packed { float3x3 matrix3 : packoffset(c0); float after : packoffset(c2.w); };
float4 overlap() : SV_Target { return matrix3._11 + after; }

struct Shifted { [[vk::offset(8)]] float3 direction; };
// STRADDLE: errors.hlsl:[[@LINE+1]]:{{.*}} does not allow 'direction' at offset 8
ConstantBuffer<Shifted> shifted;
float4 straddle() : SV_Target { return shifted.direction.x; }

// TWICE: errors.hlsl:[[@LINE+1]]:{{.*}} 'a' already has the location 1
float4 twice([[vk::location(0)]] float4 a[2] : A, [[vk::location(1)]] float4 b : B) : SV_Position { return a[1] + b; }

// MISPLACED: errors.hlsl:[[@LINE+1]]:{{.*}} 'BaseVertex' is not supported as an input of this stage
float4 misplaced([[vk::builtin("BaseVertex")]] uint base : BASE) : SV_Target { return base; }

// MISTYPED: errors.hlsl:[[@LINE+1]]:{{.*}} the format rgba8ui does not hold the texels of 'image'
[[vk::image_format("rgba8ui")]] RWTexture2D<float4> image;
float4 mistyped() : SV_Target { return image[uint2(0, 0)]; }

Texture2D shadows;
SamplerComparisonState nearer;
// GREEN: errors.hlsl:[[@LINE+1]]:{{.*}} a comparing gather of any channel but red
float4 green() : SV_Target { return shadows.GatherCmpGreen(nearer, 0, 0.5); }
