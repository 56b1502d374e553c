// Reads outside a buffer give zero, and writes there are dropped.
// LAUNCH: -T cs_6_0 --global 1 --arg In=5,1000000 --arg Raw=7,8 --arg Out=zeros:4 --print Out
// EXPECT: 1 1 8 0
// SKIP: opencl: it would add nothing
StructuredBuffer<uint> In;
ByteAddressBuffer Raw;
RWStructuredBuffer<uint> Out;

[numthreads(1, 1, 1)]
void main() {
    Out[0] = In[In[1]] + 1;
    Out[1] = Raw.Load(In[1]) + 1;
    Out[2] = Raw.Load(4);
    Out[In[1]] = 9;
}
