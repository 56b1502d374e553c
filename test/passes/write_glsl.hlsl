// RUN: %pass %s %t -t glsl -T cs_6_0 --saved-after inline_all,optimize,resolve_handles \
// RUN:   --chained-to mark_used_resources,assign_bindings,write_spirv,list_vulkan_requirements
// CHECK: layout(local_size_x = 64

RWStructuredBuffer<float> Out;
[numthreads(64, 1, 1)] void main(uint i : SV_DispatchThreadID) { Out[i] = i; }
