// RUN: %pass %s %t -t spirv-cl --saved-after inline_all
// CHECK-NOT: call {{.*}}@_Z3any
// CHECK: or {{.*}}
// CHECK-NOT: call {{.*}}@_Z3any

kernel void test(global int4 *data) { data[0].x = any(data[1]); }
