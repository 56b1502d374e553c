// Types, variables and decorations that the source spells, from the source and through saved IR.
// RUN: kiln compile %s -T ps_6_0 -t spirv -S -fspv-target-env=vulkan1.2 | FileCheck %s
// RUN: kiln compile %s -T ps_6_0 -t llvm -o %t.ll
// RUN: kiln compile %t.ll -t spirv -S -fspv-target-env=vulkan1.2 | FileCheck %s
// RUN: kiln compile %s -T ps_6_0 -t spirv -Od -o %t

// CHECK-DAG: [[BYTE:%[a-z]+]] = OpTypeInt 8 0
// CHECK-DAG: OpUConvert [[BYTE]]
typedef vk::SpirvType</* OpTypeInt */ 21, 1, 1, vk::Literal<vk::integral_constant<uint, 8> >,
                      vk::Literal<vk::integral_constant<bool, false> > > Byte;
[[vk::ext_capability(/* Int8 */ 39), vk::ext_instruction(/* OpUConvert */ 113)]] Byte narrow(uint x);
[[vk::ext_instruction(113)]] uint widen(Byte x);

// CHECK-DAG: OpDecorate %Maps Binding 3
// CHECK-DAG: %Maps = OpVariable %_ptr_UniformConstant__arr_{{.*}}_uint_4 UniformConstant
[[vk::binding(3)]] vk::SpirvOpaqueType</* OpTypeArray */ 28, Texture2D, vk::integral_constant<uint, 4> > Maps;
template <typename T> [[vk::ext_instruction(/* OpLoad */ 61)]] T load([[vk::ext_reference]] T from);

// CHECK-DAG: %kept = OpVariable %_ptr_Private_float Private
// CHECK-DAG: OpDecorate %kept RelaxedPrecision
[[vk::ext_decorate(/* RelaxedPrecision */ 0), vk::ext_storage_class(/* Private */ 6)]] static float kept;

// CHECK-DAG: OpMemberDecorate %{{.*}} 1 NonWritable
// CHECK-DAG: OpDecorateString %Items UserSemantic "items"
struct Item { float a; [[vk::ext_decorate(/* NonWritable */ 24)]] float b; };
[[vk::ext_decorate_string(/* UserSemantic */ 5635, "items")]] RWStructuredBuffer<Item> Items;

// The capabilities of built-ins and of the common instructions go without saying.
// CHECK-DAG: OpCapability StencilExportEXT
// CHECK-DAG: OpCapability GroupNonUniformVote
// CHECK-DAG: OpDecorate %{{.*}} BuiltIn HelperInvocation
[[vk::ext_builtin_input(23)]] static const bool is_helper;
[[vk::ext_builtin_output(5014)]] static int stencil;
[[vk::ext_instruction(/* OpGroupNonUniformAny */ 335)]] bool any_lane(uint scope, bool x);

// CHECK-DAG: OpDecorate %in_var_N Flat
// CHECK-DAG: OpDecorate %in_var_N Location 7
float main([[vk::ext_decorate(/* Location */ 30, 7)]] uint n : N) : SV_Target {
    load(Maps);
    kept = Items[n].b;
    stencil = widen(narrow(n));
    return load(kept) + any_lane(vk::SubgroupScope, is_helper);
}

// RUN: %status kiln compile %s -T cs_6_0 -E texel -t spirv -o %t | FileCheck %s --check-prefix=TEXEL
RWTexture2D<float> Image;
// TEXEL: spelled_types.hlsl:[[#@LINE+1]]:{{.*}} error: a vk::ext_reference cannot point at a texel
[numthreads(1, 1, 1)] void texel() { load(Image[uint2(0, 0)]); }
