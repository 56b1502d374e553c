// Direct3D flushes denormal floats, in arithmetic and on the way into functions.
// RUN: kiln run %s -T cs_6_2 --global 1 --arg Data=-1e-40,2e-38,0,0 --print Data | FileCheck %s
// CHECK: -inf 0{{$}}
// RUN: kiln run %s -T cs_6_2 -denorm preserve --global 1 --arg Data=-1e-40,2e-38,0,0 --print Data | FileCheck %s --check-prefix=KEPT
// KEPT: nan 5e-39

RWStructuredBuffer<float> Data;

[numthreads(1, 1, 1)]
void main() {
    Data[2] = log2(Data[0]);
    Data[3] = Data[1] * 0.25;
}
