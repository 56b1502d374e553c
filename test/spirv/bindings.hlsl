// RUN: kiln compile %s -T cs_6_0 -t spirv -S | FileCheck %s
// RUN: kiln compile %s -T cs_6_0 -t spirv -S -fvk-t-shift 100 all -fvk-u-shift 200 1 -fvk-bind-globals 9 3 \
// RUN:   | FileCheck %s --check-prefix=SHIFTED
// RUN: kiln compile %s -T cs_6_0 -t spirv -S -fspv-preserve-bindings | grep 'OpDecorate %Unused Binding 0'

Texture2D Unused;
// CHECK-DAG: OpDecorate %Explicit DescriptorSet 2
// CHECK-DAG: OpDecorate %Explicit Binding 5
// SHIFTED-DAG: OpDecorate %Explicit Binding 5
[[vk::binding(5, 2)]] Buffer<float> Explicit : register(t9);
// CHECK-DAG: OpDecorate %Registered Binding 1
// SHIFTED-DAG: OpDecorate %Registered Binding 101
Buffer<float> Registered : register(t1);
// CHECK-DAG: OpDecorate %Out DescriptorSet 1
// CHECK-DAG: OpDecorate %Out Binding 3
// SHIFTED-DAG: OpDecorate %Out Binding 203
RWBuffer<float> Out : register(u3, space1);
// CHECK-DAG: OpDecorate %_Globals Binding 2
// SHIFTED-DAG: OpDecorate %_Globals DescriptorSet 3
// SHIFTED-DAG: OpDecorate %_Globals Binding 9
float Loose;
// Counters come last, in the order of their use.
// CHECK-DAG: OpDecorate %First Binding 3
// CHECK-DAG: OpDecorate %Second Binding 4
// CHECK-DAG: OpDecorate %counter_var_Second Binding 5
// CHECK-DAG: OpDecorate %counter_var_First Binding 6
RWStructuredBuffer<uint> First, Second;
struct Push { float scale; };
// CHECK-DAG: %Pushed = OpVariable {{.*}} PushConstant
[[vk::push_constant]] Push Pushed;

[numthreads(1, 1, 1)] void main() {
    Out[0] = Explicit[0] + Registered[0] + Loose * Pushed.scale;
    uint slot = Second.IncrementCounter();
    First[First.IncrementCounter()] = Second[slot];
}
