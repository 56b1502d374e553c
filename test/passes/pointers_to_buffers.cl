// RUN: %pass %s %t -t dxil --local 64 --saved-after link_builtins,inline_all,optimize,resolve_handles
// CHECK: define void @scale()
// CHECK: @kiln.raw_load
// CHECK: @kiln.raw_store
// CHECK: "kind": "raw_buffer"

kernel void scale(global float *data) { data[get_global_id(0)] *= 3; }
