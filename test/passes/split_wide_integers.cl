// RUN: %pass %s %t -t dxil --local 1 --saved-after link_builtins,inline_all,optimize,resolve_handles \
// RUN:   --chained-to pointers_to_buffers,flatten_memory,legalize_types
// CHECK: define void @guard()
// CHECK-NOT: zext
// CHECK: icmp ult i32

kernel void guard(global float *data, uint count) {
    if (get_global_id(0) < count)
        data[0] = 1;
}
