// RUN: %pass %s %t -t dxil -T lib_6_x --saved-after inline_all
// CHECK: [[NUMBER:%.*]] = call i32 (...) @kiln.buffer_load.i32(
// CHECK: @kiln.handle(i32 {{[0-9]+}}, i32 [[NUMBER]], i1 false)
// CHECK-NOT: call {{.*}} @kiln.passed_handle

export float first(StructuredBuffer<float> values) { return values[0]; }
