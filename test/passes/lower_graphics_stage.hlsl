// RUN: %pass %s %t -t amdgpu -T ps_6_0 -mcpu=gfx1100 --saved-after inline_all,optimize,resolve_handles,lower_buffer_paths \
// RUN:   --chained-to mark_used_resources,buffers_to_pointers,lower_texture_ops,adopt_hsa_convention
// CHECK: define amdgpu_ps
// CHECK: @llvm.amdgcn.exp

float4 main() : SV_Target { return 1; }
