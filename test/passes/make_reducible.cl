// RUN: %pass %s %t -t spirv-cl --saved-after inline_all
// CHECK: irr.guard:
// CHECK-NEXT: phi i1

kernel void test(global int *data) {
    if (data[0])
        goto second;
first:
    data[1]++;
second:
    if (data[2]-- > 0)
        goto first;
}
