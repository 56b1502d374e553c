// DXIL compares these in 16 bits, so a conversion must give those same bits. The values are dxc's.
// DEFINE: %{run} = kiln run %t.dxil --global 1 --arg In=0x50002,0x1fffe --arg Out=zeros:4 --print Out | FileCheck %s
// RUN: kiln compile %s -T cs_6_0 -t dxil -o %t.dxil && %dxv %t.dxil && %{run}
// RUN: kiln compile %s -T cs_6_0 -t dxil -Od -o %t.dxil && %{run}
// RUN: %if dxc %{ dxc %s -T cs_6_0 -Fo %t.dxil && %{run} %}
// CHECK: {{^}}2 -2 1 -2{{$}}

StructuredBuffer<uint> In;
RWStructuredBuffer<int> Out;

[numthreads(1, 1, 1)] void main() {
    min16uint low = (min16uint)In[0];
    min16int negative = (min16int)In[1];
    Out[0] = low < 4 ? (uint)low : 99;
    Out[1] = negative;
    Out[2] = low + (min16uint)-1;
    Out[3] = (int)(float)negative;
}
