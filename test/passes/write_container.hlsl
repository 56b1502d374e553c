// RUN: %pass %s %t -t dxil -T cs_6_0 --saved-after inline_all,optimize,resolve_handles,lower_buffer_paths,flatten_memory \
// RUN:   --chained-to mark_used_resources,translate_to_dxil,describe_dxil
// CHECK: binary output
// CHECK: PSV0
// CHECK: fmul fast float %{{.*}}, 3.0

RWStructuredBuffer<float> Out;
[numthreads(64, 1, 1)] void main(uint i : SV_DispatchThreadID) {
    Out[i] = Out[i] * 3;
}
