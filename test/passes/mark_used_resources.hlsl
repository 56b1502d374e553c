// RUN: %pass %s %t -t dxil -T cs_6_0 --saved-after inline_all,resolve_handles
// CHECK: "resources": [
// CHECK-NOT: Idle
// CHECK: "name": "Out"
// CHECK: "used": true

RWStructuredBuffer<float> Idle;
RWStructuredBuffer<float> Out;
[numthreads(64, 1, 1)] void main(uint i : SV_DispatchThreadID) {
    Out[i] = 1;
}
