// RUN: %pass %s %t -t cpu -g -O0 --saved-after link_builtins,buffers_to_pointers
// CHECK: #dbg_declare(ptr %kiln_item
// CHECK: !DILocalVariable(name: "kiln_item"

kernel void scale(global float *data) { data[get_global_id(0)] *= 3; }
