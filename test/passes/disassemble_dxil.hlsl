// RUN: %pass %s %t -t dxil -T cs_6_0 --saved-after inline_all,optimize,resolve_handles,lower_buffer_paths,flatten_memory \
// RUN:   --chained-to mark_used_resources,translate_to_dxil,describe_dxil,write_container
// CHECK-NOT: binary output
// CHECK: @dx.op.threadId.i32(i32 93

RWStructuredBuffer<float> Out;
[numthreads(64, 1, 1)] void main(uint i : SV_DispatchThreadID) {
    Out[i] = Out[i] * 3;
}
