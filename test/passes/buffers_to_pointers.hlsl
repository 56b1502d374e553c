// RUN: %pass %s %t -t cpu -T cs_6_0 --saved-after inline_all,optimize,resolve_handles,lower_buffer_paths \
// RUN:   --chained-to mark_used_resources
// CHECK: define spir_kernel void @main(ptr addrspace(1) {{.*}}, i32
// CHECK: icmp
// CHECK: load float, ptr addrspace(1)
// CHECK: store float

RWStructuredBuffer<float> Out;
[numthreads(64, 1, 1)] void main(uint i : SV_DispatchThreadID) {
    Out[i] = Out[i] * 3;
}
