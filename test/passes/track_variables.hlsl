// RUN: %pass %s %t -t dxil -T cs_6_0 -Od -Zi
// CHECK: @kiln.debug_declare(i32 [[WEIGHTS:1]])
// CHECK: @kiln.debug_step()
// CHECK-NEXT: store float 3.0
// CHECK-NEXT: @kiln.debug_value(i32 [[WEIGHTS]], float 3.0{{.*}}, i32 1, i32 %

RWStructuredBuffer<float> Out;
struct Light {
    float range, weights[4];
};
[numthreads(64, 1, 1)] void main(uint i : SV_DispatchThreadID) {
    Light light;
    light.weights[i] = 3;
    Out[i] = light.weights[0];
}
