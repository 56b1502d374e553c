// RUN: %pass %s %t -t cpu --saved-after link_builtins,buffers_to_pointers
// CHECK: warning: {{.*}}unroll
// CHECK-NOT: llvm.loop.unroll.count

kernel void test(global int *data) {
#pragma unroll 100000
    for (int i = 0; i < data[0]; i++)
        data[i + 1] = i;
}
