// RUN: %pass %s %t -t cpu --saved-after link_builtins
// CHECK: call void @checker.declare(
// CHECK: [[ADDRESS:%[0-9]+]] = call i64 @checker.access(i64 0, i64 %{{[0-9]+}}, i64 0, i64 4, i64 0)
// CHECK-NEXT: [[POINTER:%[0-9]+]] = inttoptr i64 [[ADDRESS]]
// CHECK-NEXT: store float {{.*}} [[POINTER]]
// CHECK: call void @checker.barrier(i64 1, i64 0)

kernel void clear(global float *data) {
    data[get_global_id(0)] = 0;
    barrier(CLK_GLOBAL_MEM_FENCE);
}
