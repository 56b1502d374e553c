// A shader that is legal only once it is optimized keeps its variables.
// RUN: kiln dxc %s -T cs_6_0 -Od -spirv -fspv-debug=vulkan -Fo %t.spv 2>&1 | FileCheck %s
// RUN: spirv-dis --raw-id %t.spv | %python -B %S/follow_spirv.py %s -Og
// CHECK: optimized after all
RWStructuredBuffer<int> Out;

[numthreads(4, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
    RWStructuredBuffer<int> unset;
    int sum = i;
    if (i > 4) {
        sum += 2;
        if (!(i > 4))
            unset[0] = 1;
    }
    Out[0] = sum;
    // SEE main: sum=7
}
