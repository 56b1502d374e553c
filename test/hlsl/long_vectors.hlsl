// Where a long vector may not stand. Its values are in test/run/hlsl_long_vectors.hlsl.
// RUN: not kiln compile %s -T lib_6_9 -t dxil -D TYPES 2>&1 | FileCheck %s --check-prefix=TYPES --implicit-check-not error:
// RUN: not kiln compile %s -T ps_6_9 -E pixel -t spirv 2>&1 | FileCheck %s --check-prefix=STAGE
// RUN: not kiln compile %s -T lib_6_9 -t dxil -D PAYLOAD 2>&1 | FileCheck %s --check-prefix=PAYLOAD
// RUN: not kiln compile %s -T lib_6_8 -t dxil 2>&1 | FileCheck %s --check-prefix=EARLY

// RUN: kiln compile %s -T lib_6_9 -t dxil -enable-16bit-types -D HALVES -o %t.dxil && %dxv %t.dxil
// RUN: kiln compile %s -T lib_6_9 -t dxil -enable-16bit-types -D HALVES -S | FileCheck %s --check-prefix=HALVES

// EARLY: :[[#@LINE+1]]:{{.*}} error: the size of a vector must be between 1 and 4 before shader model 6.9
typedef vector<float, 5> Five;
struct Holder {
    Five items[2];
};

#ifdef TYPES
// TYPES: :[[#@LINE+1]]:{{.*}} error: a constant buffer cannot hold vectors of over 4 components
Holder global;
// TYPES: :[[#@LINE+1]]:{{.*}} error: the template argument of 'ConstantBuffer' must be free of vectors of over 4
ConstantBuffer<Holder> constants;
// TYPES: :[[#@LINE+1]]:{{.*}} error: the template argument of 'Buffer'
Buffer<Five> texels;
// TYPES: :[[#@LINE+1]]:{{.*}} error: the size of a vector must be between 1 and 1024{{$}}
static vector<float, 1025> longer;
// TYPES: :[[#@LINE+1]]:{{.*}} error: a vector of over 4 components has no swizzles
float first(Five five) { return five.x; }
// TYPES: :[[#@LINE+1]]:{{.*}} error: the index 5 is outside 'vector<float, 5>'
float sixth(Five five) { return five[5]; }
#endif

// STAGE: :[[#@LINE+1]]:{{.*}} error: a value of type 'vector<float, 5>' cannot pass between stages
float4 pixel(Five five : COLOR) : SV_Target { return five[0]; }

#ifdef PAYLOAD
// PAYLOAD: error: a payload or hit attributes cannot hold vectors of over 4 components
[shader("callable")] void callee(inout Holder holder) {}
#endif

#ifdef HALVES
// HALVES: define <5 x float> @"{{.*}}doubled{{.*}}"(<5 x float>
export Five doubled(Five five) { return five * 2; }
// HALVES-COUNT-3: call i1 @dx.op.isSpecialFloat.f16
export bool3 classes(half x) { return bool3(isnan(x), isinf(x), isfinite(x)); }
#endif
