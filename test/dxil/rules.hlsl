// What the validator would refuse is an error at its line.
// RUN: for entry in ps:offset ps:depth vs:position vs:signed_id cs:endless cs:threads cs:counter cs:unbound \
// RUN:     cs:newer ms:early as:maybe; do \
// RUN:   not kiln compile %s -t dxil -T ${entry%%:*}_6_5 -E ${entry#*:} -o %t 2>&1 || exit 1; done | FileCheck %s

Texture2D map;
SamplerState smooth;
RWStructuredBuffer<uint> numbers;
RWStructuredBuffer<uint64_t> wide;

// CHECK: rules.hlsl:[[@LINE+1]]:{{.*}} a texture offset must be a constant before shader model 6.7
float4 offset(float2 uv : UV, int2 by : BY) : SV_Target { return map.Sample(smooth, uv, by); }

// A bias is clamped instead, as by dxc.
// RUN: kiln compile %s -t dxil -T ps_6_5 -E bias -S | grep 'sampleBias.*float 0x402FFAE140000000'
float4 bias(float2 uv : UV) : SV_Target { return map.SampleBias(smooth, uv, 16); }

// CHECK: rules.hlsl:[[@LINE+1]]:{{.*}} SV_Position must be declared centroid or sample
float depth(float4 at : SV_Position) : SV_DepthLessEqual { return at.z; }

// CHECK: rules.hlsl:[[@LINE+1]]:{{.*}} SV_Position must be a float4
float3 position() : SV_Position { return 0; }

// CHECK: rules.hlsl:[[@LINE+1]]:{{.*}} SV_VertexID must be a uint
float4 signed_id(int id : SV_VertexID) : SV_Position { return id; }

// CHECK: rules.hlsl:[[@LINE+1]]:{{.*}} this loop never ends
[numthreads(1, 1, 1)] void endless() { while (true) numbers[0]++; }

// CHECK: rules.hlsl:[[@LINE+1]]:{{.*}} 2048 threads in its group, and Direct3D allows 1024
[numthreads(64, 32, 1)] void threads() {}

// CHECK: rules.hlsl:[[@LINE+1]]:{{.*}} but not both
[numthreads(1, 1, 1)] void counter() { numbers[numbers.IncrementCounter()] = numbers.DecrementCounter(); }

// CHECK: error: the root signature does not bind all of 'numbers'
[RootSignature("UAV(u1)")] [numthreads(1, 1, 1)] void unbound() { numbers[0] = 1; }

// CHECK: rules.hlsl:[[@LINE+1]]:{{.*}} shader model 6.6
[numthreads(1, 1, 1)] void newer() { InterlockedAdd(wide[0], 1); }

struct Corner { float4 at : SV_Position; };
[numthreads(1, 1, 1)] [outputtopology("line")] void early(out vertices Corner corners[2], out indices uint2 ends[1]) {
    if (numbers[0]) SetMeshOutputCounts(2, 1);
    // CHECK: rules.hlsl:[[@LINE+1]]:{{.*}} must first call SetMeshOutputCounts
    corners[0].at = 1;
}

// CHECK: error: every path through an amplification shader must call DispatchMesh
[numthreads(1, 1, 1)] void maybe() { Corner corner = {1, 2, 3, 4}; if (numbers[0]) DispatchMesh(1, 1, 1, corner); }
