// RUN: kiln compile %s -t spirv-cl -g -S | FileCheck %s --implicit-check-not=marker
// RUN: %if opencl %{ kiln run %s --on opencl -g --global 1 --arg data=3 --print data | grep -x 10 %}
// CHECK: [[FILE:%[0-9]+]] = OpString "{{.*}}lines.cl"

kernel void lines(global int *data) {
    // CHECK: OpLine [[FILE]] [[@LINE+2]]
    // CHECK: OpIMul
    int square = data[0] * data[0];
    // CHECK: OpLine [[FILE]] [[@LINE+2]]
    // CHECK: OpStore
    data[0] = square + 1;
}
