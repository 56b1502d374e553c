// RUN: kiln compile %s -T ps_6_0 -t spirv -S | FileCheck %s --implicit-check-not=OpExecutionMode
// The extensions that the source names need no -fspv-extension.
// RUN: kiln compile %s -T ps_6_0 -t spirv -S -fspv-extension=SPV_AMD_shader_early_and_late_fragment_tests -fspv-extension=SPV_EXT_shader_stencil_export | FileCheck %s
// CHECK-DAG: OpExtension "SPV_KHR_float_controls"
// CHECK-DAG: OpExtension "SPV_AMD_shader_early_and_late_fragment_tests"
// CHECK-DAG: OpExecutionMode %main OriginUpperLeft
// CHECK-DAG: OpExecutionMode %main EarlyAndLateFragmentTestsAMD
// CHECK-DAG: OpExecutionMode %main DepthUnchanged
// CHECK-DAG: OpExecutionMode %main DepthReplacing
// CHECK-DAG: OpExecutionMode %main StencilRefLessBackAMD
// CHECK-DAG: OpExecutionMode %main SignedZeroInfNanPreserve 32
[[vk::ext_capability(4466), vk::ext_extension("SPV_KHR_float_controls")]]
void keep_signs() { vk::ext_execution_mode(4461, 32); }

[[vk::early_and_late_tests, vk::depth_unchanged, vk::stencil_ref_less_equal_back, vk::spvexecutionmode(12)]]
float main(float depth : D) : SV_Depth {
    keep_signs();
    keep_signs();
    return depth;
}

// RUN: %status kiln compile %s -T vs_6_0 -t spirv -E misplaced -o %t | FileCheck %s --check-prefix=STAGE
// STAGE: inline.hlsl:[[#@LINE+1]]:{{.*}} error: 'vk::depth_unchanged' is only for pixel shaders
[[vk::depth_unchanged]] void misplaced() {}

// RUN: %status kiln compile %s -T ps_6_0 -t spirv -E varying -o %t | FileCheck %s --check-prefix=LITERAL
// LITERAL: inline.hlsl:[[#@LINE+2]]:{{.*}} error: a vk::ext_literal must be a scalar constant
[[vk::ext_instruction(81)]] float extract(float2 from, [[vk::ext_literal]] uint index);
float varying(float2 v : V) : SV_Target { return extract(v, v.x); }

// RUN: %status kiln compile %s -T ps_6_0 -t spirv -E beyond -o %t | FileCheck %s --check-prefix=INVALID
// INVALID: error: with what the source spells in vk::, the SPIR-V is invalid
// INVALID: status 1
float beyond(float2 v : V) : SV_Target { return extract(v, 2); }

// The linked validator may predate what the source spells. What it does not know is left out, and the rest is judged.
// RUN: kiln compile %s -T ps_6_0 -t spirv -E later -o %t
[[vk::ext_capability(5087), vk::ext_extension("SPV_KHR_quad_control"), vk::ext_instruction(5110)]] bool quad_all(bool x);
float later(float x : X) : SV_Target { return quad_all(x > 0); }

// RUN: %status kiln compile %s -T ps_6_0 -t spirv -E cut_short -o %t | FileCheck %s --check-prefix=INVALID
[[vk::ext_capability(5055), vk::ext_extension("SPV_KHR_shader_clock"), vk::ext_instruction(5056)]] uint2 no_scope();
uint2 cut_short() : SV_Target { return no_scope(); }
