// RUN: %pass %s %t -t spirv -T cs_6_0 --saved-after inline_all,optimize,resolve_handles,mark_used_resources,assign_bindings \
// RUN:   --chained-to mark_used_resources
// CHECK: binary output
// CHECK: OpEntryPoint GLCompute
// CHECK: OpFMul

RWStructuredBuffer<float> Out;
[numthreads(64, 1, 1)] void main(uint i : SV_DispatchThreadID) {
    Out[i] = Out[i] * 3;
}
