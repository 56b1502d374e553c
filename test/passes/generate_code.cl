// RUN: %pass %s %t -t amdgpu -mcpu=gfx1100 -S --saved-after link_builtins,buffers_to_pointers \
// RUN:   --chained-to lower_texture_ops,adopt_hsa_convention,lower_graphics_stage,open_amdgpu_back_end,lower_compute_ops,lower_wave_ops,lower_native_math,optimize_for_gpu
// CHECK: v_mul_f32
// CHECK: s_endpgm

kernel void scale(global float *data) { data[get_global_id(0)] *= 3; }
