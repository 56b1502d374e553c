// Optimized code is the same with debug information, which names the variables that never change.
// RUN: kiln dxc %s -T cs_6_0 -Fo %t.plain.dxil -Qstrip_reflect
// RUN: kiln dxc %s -T cs_6_0 -Zi -Qembed_debug -Fo %t.dxil && %dxv %t.dxil
// RUN: kiln dxc %s -T cs_6_0 -spirv -Fo %t.plain.spv
// RUN: kiln dxc %s -T cs_6_0 -spirv -fspv-debug=vulkan -Fo %t.spv && %spirv-val %t.spv
// RUN: %python -B %S/same_code.py %t.plain.dxil %t.dxil && %python -B %S/same_code.py %t.plain.spv %t.spv
// RUN: %if dxc %{ dxc -dumpbin %t.dxil | %python -B %S/follow_dxil.py %s -O3 %}
// RUN: spirv-dis --raw-id %t.spv | %python -B %S/follow_spirv.py %s -O3
RWStructuredBuffer<int> Out;

int square(int side) {
    int area = side * side;
    Out[0] = area;
    // SEE square main: side=6 area=36
    return area;
}

[numthreads(4, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
    const float2 scaled = float2(0.5, 2) * i;
    int sum = square(i + 1);
    int unused = sum * 7;
    sum += asint(scaled.x + scaled.y);
    Out[1] = sum;
    // SEE main: ~i=5 scaled=2.5,10 ~unused=252 !sum
}
