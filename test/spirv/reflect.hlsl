// RUN: kiln compile %s -T ps_6_0 -t spirv -S -fspv-reflect -fspv-preserve-bindings | FileCheck %s --implicit-check-not=UserTypeGOOGLE
// CHECK: OpExtension "SPV_GOOGLE_user_type"
// CHECK-DAG: %Frame UserTypeGOOGLE "cbuffer"
// CHECK-DAG: %light UserTypeGOOGLE "constantbuffer:<Light>"
// CHECK-DAG: %plain UserTypeGOOGLE "texture2d"
// CHECK-DAG: %edges UserTypeGOOGLE "texture2dms:<uint2,4>"
// CHECK-DAG: %image UserTypeGOOGLE "rwtexture3d:<unorm float4>"
// CHECK-DAG: %queue UserTypeGOOGLE "consumestructuredbuffer:<Light>"
// CHECK-DAG: %bytes UserTypeGOOGLE "byteaddressbuffer"
// RUN: kiln compile %s -T ps_6_0 -t spirv -S -fspv-reflect -fspv-extension=SPV_GOOGLE_hlsl_functionality1 | not grep user_type
struct Light { float3 color; };
cbuffer Frame { float exposure; };
ConstantBuffer<Light> light;
Texture2D plain;
Texture2DMS<uint2, 4> edges;
RWTexture3D<unorm float4> image;
ConsumeStructuredBuffer<Light> queue;
ByteAddressBuffer bytes;
SamplerState smooth;
float loose;

// As dxc does, `kiln dxc` keeps the names.
// RUN: kiln dxc %s -T ps_6_0 -spirv -Qstrip_debug | grep 'OpMemberName.*"exposure"'

// A pixel shader takes the vertex shader's struct, but cannot read the point's size.
// RUN: kiln compile %s -T ps_6_0 -t spirv -S -fspv-preserve-interface | not grep PointSize
// RUN: kiln compile %s -T ps_6_0 -t spirv -Od -o %t 2>&1 | grep "note: the shader was optimized after all"
// RUN: %status kiln compile %s -T ps_6_0 -t spirv -E sized -o %t | FileCheck %s --check-prefix=SIZE
// SIZE: reflect.hlsl:[[#@LINE+1]]:{{.*}} error: a pixel shader cannot read the built-in 'PointSize'
struct Sprite { [[vk::builtin("PointSize")]] float size : SIZE; float glow : GLOW; };
float main(Sprite sprite) : SV_Target { return sprite.glow * exposure; }
float sized(Sprite sprite) : SV_Target { return sprite.size; }
