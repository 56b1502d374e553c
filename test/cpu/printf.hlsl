// RUN: kiln run %s -T cs_6_0 -w --global 2 --arg Scale=1.5 | FileCheck %s
// CHECK: thread 0: 0.0
// CHECK-NEXT: thread 1: 1.5

float Scale;

[numthreads(2, 1, 1)]
void main(uint id : SV_DispatchThreadID) { printf("thread %u: %.1f\n", id, id * Scale); }
