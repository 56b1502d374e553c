// RUN: %pass %s %t -t cpu --saved-after link_builtins,buffers_to_pointers --chained-to adopt_entry_convention
// CHECK-NOT: @kiln.global_id
// CHECK: @cpu.local_id(i32 0)

kernel void scale(global float *data) { data[get_global_id(0)] *= 3; }
