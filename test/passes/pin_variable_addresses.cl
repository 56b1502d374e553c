// RUN: %pass %s %t -t cpu -g -O0 --saved-after link_builtins,buffers_to_pointers \
// RUN:   --chained-to adopt_entry_convention,lower_launch_ops,form_lanes,open_cpu_back_end,simplify_work_item,form_work_item_loops,shape_loops
// CHECK: #dbg_declare({{.*}}DW_OP_deref
// CHECK: store volatile ptr

kernel void shift(global float *data) {
    float next = data[get_global_id(0) + 1];
    barrier(CLK_GLOBAL_MEM_FENCE);
    data[get_global_id(0)] = next;
}
