// RUN: %pass %s %t -t cpu -T cs_6_0 --saved-after inline_all,resolve_handles
// CHECK: call void @checker.index(i64 0, i64 %{{[0-9]+}}, i64 5)
// CHECK-NEXT: @kiln.buffer_store

struct Record { uint list[5]; };
RWStructuredBuffer<Record> Out;
[numthreads(64, 1, 1)] void main(uint i : SV_DispatchThreadID) {
    Out[0].list[i] = 1;
}
