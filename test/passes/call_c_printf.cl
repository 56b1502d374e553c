// RUN: %pass %s %t -t cpu --saved-after link_builtins,buffers_to_pointers
// CHECK-NOT: call {{.*}}@kiln.printf
// CHECK: call i32 (ptr addrspace(2), ...) @printf(

kernel void test(int x) { printf("%d\n", x); }
