// Only code on the way out of a loop with wave operations is held there by dx.break.cond.
// RUN: kiln compile %s -T cs_6_0 -t dxil -S -DLEAVE='Out[key] = 1;' | FileCheck %s
// RUN: kiln compile %s -T cs_6_0 -t dxil -S -DLEAVE= | not grep dx.break
// RUN: kiln compile %s -T cs_6_0 -t dxil -S -DLEAVE='Out[key] = 1;' -DWaveReadLaneFirst=countbits | not grep dx.break
// CHECK: call i32 @dx.op.waveReadLaneFirst
// CHECK: call void @dx.op.{{.*}}Store
// CHECK-NEXT: load i32, {{.*}}@dx.break.cond
RWStructuredBuffer<uint> Out;

[numthreads(8, 1, 1)]
void main(uint id : SV_GroupIndex) {
    for (uint key = id;; key++) {
        if (WaveReadLaneFirst(key) == key) {
            LEAVE
            break;
        }
    }
}
