// RUN: %pass %s %t -t msl -T cs_6_0 --saved-after inline_all,optimize,resolve_handles \
// RUN:   --chained-to mark_used_resources,assign_bindings,write_spirv,list_vulkan_requirements
// CHECK: kernel void main0(

RWStructuredBuffer<float> Out;
[numthreads(64, 1, 1)] void main(uint i : SV_DispatchThreadID) { Out[i] = i; }
