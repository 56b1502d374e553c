// RUN: %pass %s %t -t amdgpu -mcpu=gfx1100 --saved-after link_builtins,buffers_to_pointers \
// RUN:   --chained-to lower_texture_ops,adopt_hsa_convention,lower_graphics_stage,open_amdgpu_back_end,lower_compute_ops,lower_wave_ops,lower_native_math
// CHECK: "amdgpu-no-queue-ptr"

kernel void scale(global float *data) { data[get_global_id(0)] *= 3; }
