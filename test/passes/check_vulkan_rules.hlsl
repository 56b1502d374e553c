// RUN: %pass %s %t -t spirv -T cs_6_0 --saved-after inline_all,optimize,resolve_handles,mark_used_resources,assign_bindings \
// RUN:   --chained-to mark_used_resources
// CHECK: error: an entry point has one block of push constants, and 'First' is that

RWStructuredBuffer<float> Out;
struct Block { float x; };
[[vk::push_constant]] Block First;
[[vk::push_constant]] Block Second;
[numthreads(64, 1, 1)] void main(uint i : SV_DispatchThreadID) {
    Out[i] = First.x + Second.x;
}
