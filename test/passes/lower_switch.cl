// RUN: %pass %s %t -t spirv-cl --saved-after inline_all
// CHECK-NOT: switch i32
// CHECK: icmp eq i32 %{{.*}}, 9
// CHECK-NOT: switch i32

kernel void test(global int *data) {
    switch (data[0]) {
    case 3: data[1] = 1; break;
    case 9: data[2] = 1; break;
    }
}
