// RUN: %pass %s %t -t spirv-cl -T cs_6_0 --saved-after inline_all,optimize,resolve_handles,lower_buffer_paths \
// RUN:   --chained-to mark_used_resources,buffers_to_pointers
// CHECK-NOT: @kiln.global_id
// CHECK: call spir_func i64 @_Z12get_group_idj

RWStructuredBuffer<float> Out;
[numthreads(64, 1, 1)] void main(uint i : SV_DispatchThreadID) {
    Out[i] = Out[i] * 3;
}
