// RUN: %pass %s %t -t cpu -T cs_6_0 \
// RUN:   --saved-after inline_all,optimize,resolve_handles,lower_buffer_paths \
// RUN:   --chained-to mark_used_resources,buffers_to_pointers,adopt_entry_convention,meet_at_wave_ops,lower_launch_ops
// CHECK-NOT: call void @cpu.meet
// CHECK: next_turn:
// CHECK-NEXT: @kiln_next_lane
// CHECK: {{^}}turn:
// CHECK: switch i32
// CHECK-NEXT: i32 1, label

RWStructuredBuffer<uint> Out;
[numthreads(64, 1, 1)] void main(uint i : SV_DispatchThreadID) {
    Out[i] += WaveActiveSum(i);
}
