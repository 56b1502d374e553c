// RUN: %pass %s %t -t cpu -T cs_6_0 \
// RUN:   --saved-after inline_all,optimize,resolve_handles,lower_buffer_paths \
// RUN:   --chained-to mark_used_resources,buffers_to_pointers,adopt_entry_convention
// The sum, the next round of the loop and the maximum each get a place.
// CHECK-NOT: call {{.*}}@kiln.wave_reduce
// CHECK-DAG: call void @cpu.meet(i32 1)
// CHECK-DAG: call void @cpu.meet(i32 2)
// CHECK-DAG: call void @cpu.meet(i32 3)

RWStructuredBuffer<uint> Out;
[numthreads(64, 1, 1)] void main(uint i : SV_DispatchThreadID) {
    uint x = i;
    while (x < 1000)
        x += WaveActiveSum(x);
    Out[i] = WaveActiveMax(x);
}
