// RUN: %pass %s %t -t cpu --saved-after link_builtins,buffers_to_pointers \
// RUN:   --chained-to adopt_entry_convention,lower_launch_ops,open_cpu_back_end,simplify_work_item
// CHECK: define {{.*}}@kiln_scale(
// CHECK: work_items:
// CHECK-NEXT: phi i32 [ 0,
// CHECK: br {{.*}}!llvm.loop

kernel void scale(global float *data) { data[get_global_id(0)] *= 3; }
