// RUN: %pass %s %t -t spirv -T cs_6_0 --saved-after inline_all,optimize,resolve_handles,mark_used_resources,assign_bindings \
// RUN:   --chained-to mark_used_resources,write_spirv,list_vulkan_requirements
// CHECK: error: {{.*}}the SPIR-V is invalid

RWStructuredBuffer<float> Out;
[[vk::ext_instruction(81)]] float extract(float2 from, [[vk::ext_literal]] uint index);
[numthreads(64, 1, 1)] void main(uint i : SV_DispatchThreadID) {
    Out[i] = extract(float2(i, i), 2);
}
