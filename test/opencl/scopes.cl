// Atomics and fences keep their scopes in OpenCL SPIR-V, where 0 is all devices, 1 the device and 2 the group.
// RUN: kiln compile %s -cl-std=CL2.0 -t spirv-cl -S | FileCheck %s --implicit-check-not='"_Z'
// RUN: %if opencl %{ kiln run %s -cl-std=CL2.0 --on opencl --global 4 --local 2 --arg count=0,0,0 --arg scope=2 \
// RUN:   --print count | grep -x '4 8 4' %}

// CHECK: %[[ZERO:[0-9]+]] = OpConstantNull %uint
kernel void scopes(global atomic_int *count, int scope) {
    // CHECK: OpMemoryBarrier %uint_1 %uint_784
    // CHECK: OpAtomicIAdd %uint %{{[^ ]+}} %uint_1
    // CHECK: OpMemoryBarrier %uint_1 %uint_784
    atomic_fetch_add(count, 1);
    // CHECK: OpAtomicIAdd %uint %{{[^ ]+}} %[[ZERO]]
    atomic_fetch_add_explicit(count + 1, 2, memory_order_relaxed, memory_scope_all_svm_devices);
    // CHECK: OpControlBarrier %uint_2 %uint_1 %uint_528
    work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device);
    // CHECK: OpMemoryBarrier %[[ZERO]] %uint_528
    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_release, (memory_scope)scope);
    // CHECK: OpAtomicIAdd %uint %{{[^ ]+}} %uint_1
    atomic_inc((global int *)count + 2);
}
