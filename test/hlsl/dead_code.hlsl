// What no effect depends on goes, with its resources, even where it feeds itself through a branch.
// RUN: kiln compile %s -T cs_6_0 -t dxil -o %t.dxil
// RUN: kiln inspect %t.dxil | FileCheck %s --implicit-check-not=Dead
// RUN: kiln compile %s -T cs_6_0 -t dxil -O0 -o %t.dxil
// RUN: kiln inspect %t.dxil | FileCheck %s --implicit-check-not=Dead
// CHECK-DAG: Condition
// CHECK-DAG: Selector
// CHECK-DAG: Result

Buffer<uint> Condition, Selector, DeadCondition, DeadValue, DeadSelector;
RWBuffer<uint> Result;

[numthreads(1, 1, 1)] void main(uint id : SV_DispatchThreadID) {
    uint unused = 0, used = 0;
    for (uint i = 0; i < id; i++) {
        [branch] if (DeadCondition[unused])
            unused += DeadValue[i];
        switch (DeadSelector[unused]) {
        case 1: unused += DeadValue[1];
        case 2: unused += DeadValue[2]; break;
        }
        [branch] if (Condition[i])
            used++;
        switch (Selector[i]) {
        case 1: continue;
        case 2: return;
        }
        Result[i] = used;
    }
}
