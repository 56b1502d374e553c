// RUN: %pass %s %t -t cpu -cl-denorms-are-zero --saved-after link_builtins,buffers_to_pointers \
// RUN:   --chained-to adopt_entry_convention,lower_launch_ops,open_cpu_back_end,simplify_work_item,form_work_item_loops,shape_loops,vectorize
// CHECK: {{ldmxcsr|set.fpcr}}
// CHECK: fmul
// CHECK: {{ldmxcsr|set.fpcr}}

kernel void scale(global float *data) { data[get_global_id(0)] *= 3; }
