// RUN: %pass %s %t -t cpu --saved-after link_builtins,buffers_to_pointers \
// RUN:   --chained-to adopt_entry_convention,lower_launch_ops
// CHECK: target triple = "{{x86_64|aarch64}}

kernel void scale(global float *data) { data[get_global_id(0)] *= 3; }
