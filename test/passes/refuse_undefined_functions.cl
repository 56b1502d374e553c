// RUN: %pass %s %t -t spirv-cl --saved-after inline_all
// CHECK: error: 'missing' is not defined

int missing(void);
kernel void test(global int *data) { data[0] = missing(); }
