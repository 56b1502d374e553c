// RUN: %pass %s %t -t dxil -T cs_6_0 --saved-after optimize
// CHECK-DAG: %low{{.*}} = phi float {{.*}} !annotation
// CHECK-DAG: %full{{.*}} = phi float [{{[^!]*$}}

RWStructuredBuffer<float> Out;
StructuredBuffer<min16float> In;
[numthreads(64, 1, 1)] void main(uint count : SV_DispatchThreadID) {
    min16float low = 0;
    float full = 0.1;
    for (uint i = 0; i < count; i++) {
        low += In[i];
        full = In[i] * low;
    }
    Out[count] = low + full;
}
