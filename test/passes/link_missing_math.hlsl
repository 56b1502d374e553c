// RUN: %pass %s %t -t amdgpu -T cs_6_0 -mcpu=gfx1100 --saved-after inline_all,optimize,resolve_handles,lower_buffer_paths \
// RUN:   --chained-to mark_used_resources,buffers_to_pointers
// CHECK-NOT: call {{.*}}@llvm.atan
// CHECK: call {{.*}}@_Z4atanf

RWStructuredBuffer<float> Out;
[numthreads(64, 1, 1)] void main(uint i : SV_DispatchThreadID) {
    Out[i] = atan(Out[i]);
}
