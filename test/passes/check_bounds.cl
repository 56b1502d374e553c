// RUN: %pass %s %t -t cpu --saved-after link_builtins,buffers_to_pointers
// CHECK: icmp
// CHECK: @cpu.abandon_work_item
// CHECK: "supplied": "byte_size"

kernel void scale(global float *data) { data[get_global_id(0)] *= 3; }
