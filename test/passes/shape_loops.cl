// RUN: %pass %s %t -t cpu --saved-after link_builtins,buffers_to_pointers \
// RUN:   --chained-to adopt_entry_convention,lower_launch_ops,open_cpu_back_end,simplify_work_item,form_work_item_loops
// CHECK: define {{.*}}@kiln_scale(
// CHECK-NOT: alloca
// CHECK: fmul float

kernel void scale(global float *data) { data[get_global_id(0)] *= 3; }
