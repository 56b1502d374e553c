// RUN: %pass %s %t -t amdgpu -mcpu=gfx1100 --saved-after link_builtins,buffers_to_pointers \
// RUN:   --chained-to lower_texture_ops,adopt_hsa_convention,lower_graphics_stage,open_amdgpu_back_end
// CHECK: call {{.*}}@llvm.amdgcn.workitem.id.x

kernel void scale(global float *data) { data[get_global_id(0)] *= 3; }
