// The predefined macros have dxc's values, and preprocessed text compiles to the same bytes.
// RUN: kiln dxc %s -T ps_6_6 -P -Fi %t.i -DSHOW -D GIVEN=7 && FileCheck %s --check-prefix=PIXEL < %t.i
// RUN: kiln dxc %s -T cs_6_2 -P -Fi %t.i -DSHOW -DGIVEN -HV 2018 -enable-16bit-types -spirv -fspv-target-env=vulkan1.2
// RUN: FileCheck %s --check-prefix=VULKAN < %t.i
#ifdef SHOW
// PIXEL: 1 2021 0 6 6 5 __HLSL_ENABLE_16_BIT __spirv__ __SPIRV_MINOR_VERSION__ 7
// VULKAN: 1 2018 5 6 2 5 1 1 5 1
#define ALL __hlsl_dx_compiler __HLSL_VERSION __SHADER_TARGET_STAGE __SHADER_TARGET_MAJOR __SHADER_TARGET_MINOR \
    __SHADER_STAGE_COMPUTE __HLSL_ENABLE_16_BIT __spirv__ __SPIRV_MINOR_VERSION__ GIVEN
ALL
#endif

// RUN: kiln dxc %s -T vs_6_0 -P -Fi %t.i
// RUN: kiln compile %s -T vs_6_0 -t dxil -o %t.direct && kiln compile %t.i -T vs_6_0 -t dxil -o %t.again
// RUN: cmp %t.direct %t.again
#pragma pack_matrix(row_major)
#define NEGATE(x) -x
#define JOIN(a, b) a##b
float4x4 Transform;
float4 main(uint bits : BITS) : SV_Position {
    return mul(Transform, JOIN(float, 4)(-NEGATE(1.5), bits >> 1, 2.0.xx));
}
