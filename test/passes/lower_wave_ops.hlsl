// RUN: %pass %s %t -t amdgpu -T cs_6_0 -mcpu=gfx1100 --saved-after inline_all,optimize,resolve_handles,lower_buffer_paths \
// RUN:   --chained-to mark_used_resources,buffers_to_pointers,lower_texture_ops,adopt_hsa_convention,lower_graphics_stage,open_amdgpu_back_end,lower_compute_ops
// CHECK: call {{.*}}@llvm.amdgcn.ballot

RWStructuredBuffer<uint> Out;
[numthreads(64, 1, 1)] void main(uint i : SV_DispatchThreadID) {
    Out[i] = WaveActiveBallot(i > 3).x;
}
