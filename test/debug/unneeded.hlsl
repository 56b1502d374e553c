// A value that only a debugger would see takes no register and no feature, so the host sees what it would without -Zi.
// RUN: kiln compile %s -T cs_6_0 -t dxil -Od --reflect %t.plain.json -o %t.dxil
// RUN: kiln compile %s -T cs_6_0 -t dxil -Od -Zi --reflect %t.json -o %t.dxil && %dxv %t.dxil && diff %t.plain.json %t.json
// RUN: %if dxc %{ dxc -dumpbin %t.dxil | %python -B %S/follow_dxil.py %s -Od %}
// RUN: kiln compile %s -T cs_6_0 -t spirv -Og -fspv-debug=vulkan -o %t.spv
// RUN: spirv-dis %t.spv | not grep -E 'Float64|GroupNonUniform|%%Other = '
RWStructuredBuffer<int> Other, Out;

[numthreads(4, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
    int loaded = Other[i];
    int lanes = WaveActiveSum(i);
    double wide = i;
    int rounds = 0;
    for (int k = 0; k < loaded; k++)
        rounds += 2;
    int harmless = i * 3;
    Out[0] = i;
    // SEE main: harmless=15 !loaded !lanes !wide
}
