// RUN: %pass %s %t -t amdgpu -mcpu=gfx1100 --local 64 --saved-after link_builtins,buffers_to_pointers \
// RUN:   --chained-to lower_texture_ops
// CHECK: "amdgpu-flat-work-group-size"="64,64"

kernel void scale(global float *data) { data[get_global_id(0)] *= 3; }
