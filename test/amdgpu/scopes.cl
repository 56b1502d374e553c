// RUN: kiln compile %s -cl-std=CL2.0 -t amdgpu -mcpu=gfx942 -S | FileCheck %s
// On gfx942, sc1 reaches the device, and sc0 sc1 the host too.

// CHECK-LABEL: {{^}}to_device:
// CHECK: buffer_wbl2 sc1
// CHECK: global_atomic_add {{.*}}]{{$}}
kernel void to_device(global atomic_int *count) {
    atomic_fetch_add(count, 2);
}

// CHECK-LABEL: {{^}}to_host:
// CHECK: buffer_wbl2 sc0 sc1
// CHECK: global_atomic_add {{.*}} sc1
// CHECK: buffer_inv sc0 sc1
kernel void to_host(global atomic_int *count) {
    atomic_fetch_add_explicit(count, 2, memory_order_acq_rel, memory_scope_all_svm_devices);
}

// CHECK-LABEL: {{^}}fence:
// CHECK: buffer_wbl2 sc0 sc1
kernel void fence(global int *data) {
    *data = 1;
    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_release, memory_scope_all_svm_devices);
}

// CHECK-LABEL: {{^}}chosen:
// CHECK: buffer_wbl2 sc0 sc1
kernel void chosen(global int *data, int scope) {
    *data = 1;
    work_group_barrier(CLK_GLOBAL_MEM_FENCE, (memory_scope)scope);
}
