// RUN: %pass %s %t -t dxil -T cs_6_0 --saved-after inline_all,optimize,resolve_handles,lower_buffer_paths,flatten_memory \
// RUN:   --chained-to mark_used_resources
// CHECK: error: the index 5 is outside the array 'Table'

RWStructuredBuffer<float> Out;
StructuredBuffer<float> Table[2];
[numthreads(64, 1, 1)] void main(uint i : SV_DispatchThreadID) {
    uint last = 5;
    Out[i] = Table[last][i];
}
