// RUN: %pass %s %t -t dxil --local 1 --saved-after link_builtins,inline_all,optimize,resolve_handles \
// RUN:   --chained-to pointers_to_buffers,flatten_memory
// CHECK: define void @add()
// CHECK-NOT: <8 x float>
// CHECK-COUNT-8: fadd float

kernel void add(global float8 *data) { data[0] += data[1]; }
