// RUN: %pass %s %t -t spirv-cl --saved-after inline_all
// CHECK: "name": "image"
// CHECK-NOT: "name": "data"
// CHECK: uint

kernel void test(read_only image2d_t image, global uint4 *data) { data[0] = read_imageui(image, (int2)0); }
