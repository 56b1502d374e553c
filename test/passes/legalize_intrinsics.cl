// RUN: %pass %s %t -t dxil --saved-after link_builtins,inline_all,optimize
// CHECK: define
// CHECK-NOT: @llvm.fshl
// CHECK: shl i32 %{{.*}}, 3
// CHECK-NOT: @llvm.fshl
// CHECK: ret void

kernel void turn(global uint *data) { data[0] = rotate(data[0], 3u); }
