// RUN: %pass %s %t -t dxil -T rootsig_1_1 -E main
// CHECK: binary output
// CHECK: RTS0

#define main "CBV(b0)"
