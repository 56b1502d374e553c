// RUN: %pass %s %t -t cpu --saved-after link_builtins,buffers_to_pointers \
// RUN:   --chained-to adopt_entry_convention,lower_launch_ops,open_cpu_back_end
// CHECK-COUNT-2: fmul float

kernel void scale(global float2 *data) { data[get_global_id(0)] *= 3; }
