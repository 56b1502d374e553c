// To index a vector of bools, dxc's shader model 6.9 puts it in memory.
// REQUIRES: dxc
// RUN: dxc %s -T cs_6_9 -Fo %t.dxil
// RUN: kiln run %t.dxil --verify-each --global 4 --arg In=2,0,0,3 --arg Out=zeros:4 --print Out | FileCheck %s
// RUN: kiln compile %t.dxil -t dxil -o %t.again && %dxv %t.again
// RUN: kiln compile %t.dxil -t spirv -o %t.spv
// CHECK: {{^}}11 10 10 11{{$}}

StructuredBuffer<float4> In;
RWStructuredBuffer<float> Out;

[numthreads(4, 1, 1)] void main(uint id : SV_DispatchThreadID) { Out[id] = (In[0] > 1)[id] + 10 * (In[0] > 1)[3]; }
