// RUN: %pass %s %t -t spirv -T cs_6_0 -fvk-u-shift 10 2 --saved-after inline_all,optimize,resolve_handles \
// RUN:   --chained-to mark_used_resources
// CHECK: !"vulkan_set", i32 2, !"vulkan_binding", i32 13

RWStructuredBuffer<float> Out : register(u3, space2);
[numthreads(64, 1, 1)] void main(uint i : SV_DispatchThreadID) {
    Out[i] = 1;
}
