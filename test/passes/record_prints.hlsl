// RUN: %pass %s %t -t dxil -T cs_6_0 --print-buffer u1 --saved-after inline_all,resolve_handles
// CHECK-NOT: call {{.*}}@kiln.printf
// CHECK: @kiln.raw_atomic
// CHECK: print:
// CHECK: @kiln.raw_store{{.*}}<3 x i32> <i32 {{-?[0-9]+}}, i32 3, i32 7>

[numthreads(1, 1, 1)] void main() { printf("%d\n", 7); }
