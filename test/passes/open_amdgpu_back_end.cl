// RUN: %pass %s %t -t amdgpu -mcpu=gfx1100 --saved-after link_builtins,buffers_to_pointers \
// RUN:   --chained-to lower_texture_ops,adopt_hsa_convention,lower_graphics_stage
// CHECK: target triple = "amdgcn-amd-amdhsa"
// CHECK: define {{.*}}amdgpu_kernel void @scale
// CHECK: "target-cpu"="gfx1100"

kernel void scale(global float *data) { data[get_global_id(0)] *= 3; }
