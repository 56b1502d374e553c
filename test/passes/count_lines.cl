// RUN: %pass %s %t -t cpu --saved-after link_builtins
// CHECK: call void @checker.count(i64 0)
// CHECK: call void @checker.count(i64 1)
// CHECK-NEXT: store

kernel void clear(global float *data) {
    if (get_global_id(0) == 0)
        *data = 0;
}
