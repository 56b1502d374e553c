// RUN: kiln compile %s -T lib_6_3 -t spirv -fspv-target-env=universal1.5 -S | FileCheck %s
// RUN: kiln compile %s -T lib_6_3 -t spirv -fspv-target-env=universal1.5 -Od -o %t && %spirv-val --target-env spv1.5 %t
// RUN: not kiln compile %s -T lib_6_3 -t spirv -o %t 2>&1 | FileCheck %s --check-prefix=VULKAN
// VULKAN: error: Vulkan SPIR-V needs an entry point, and the input has none; -fspv-target-env=universal1.5

// CHECK: OpCapability Linkage
// CHECK: OpDecorate %steps LinkageAttributes "steps" Export
// CHECK-LABEL: %steps = OpFunction %int
// CHECK-NEXT: %from = OpFunctionParameter %_ptr_Function_int
// CHECK-NEXT: %color = OpFunctionParameter %_ptr_Function_v4float
// CHECK-NEXT: %is_up = OpFunctionParameter %_ptr_Function_bool
// CHECK: OpStore %color
// CHECK: OpReturnValue
export int steps(int from, inout float4 color, bool is_up) {
    color *= 2;
    return from + is_up;
}

// CHECK-LABEL: %turned = OpFunction %Pair
// CHECK-NEXT: %pair = OpFunctionParameter %_ptr_Function_Pair
// CHECK-NEXT: %turn = OpFunctionParameter %_ptr_Function_mat2v2float
// CHECK: OpReturnValue
struct Pair { float2 place; int counts[2]; };
export Pair turned(Pair pair, float2x2 turn) {
    pair.place = mul(turn, pair.place);
    return pair;
}

export float2x3 spread(float x) { return x; }
export void nothing() {}

#ifdef RESOURCE
// RUN: not kiln compile %s -T lib_6_3 -t spirv -fspv-target-env=universal1.5 -DRESOURCE -o %t 2>&1 | FileCheck %s --check-prefix=RESOURCE
// RESOURCE: error: {{.*}}an exported function cannot take or return resources
export float first(Buffer<float> from) { return from[0]; }
#endif
