// RUN: %pass %s %t -t dxil -T cs_6_0 --saved-after inline_all
// CHECK-NOT: phi ptr
// CHECK-COUNT-2: call void (...) @kiln.buffer_store

RWStructuredBuffer<uint> A, B;
[numthreads(64, 1, 1)] void main(uint i : SV_DispatchThreadID) {
    RWStructuredBuffer<uint> chosen = A;
    if (i & 1)
        chosen = B;
    chosen[i] = 1;
}
