// Shader model 6.9 is DXIL 1.9, for validator 1.9. From that validator on, sampler feedback is a feature.
// RUN: kiln compile %s -t dxil -T ps_6_9 -o %t && %dxv %t
// RUN: kiln compile %s -t dxil -T lib_6_9 -o %t && %dxv %t
// RUN: kiln compile %s -t dxil -T lib_6_5 -validator-version 1.9 -o %t && %dxv %t
// RUN: kiln compile %s -t dxil -T ps_6_9 -S | FileCheck %s
// RUN: not kiln compile %s -t dxil -T ps_6_9 -validator-version 1.8 2>&1 | FileCheck %s --check-prefix=OLD

// CHECK: !dx.version = !{![[VERSION:[0-9]+]]}
// CHECK: !dx.valver = !{![[VERSION]]}
// CHECK: ![[VERSION]] = !{i32 1, i32 9}
// CHECK: !{!"ps", i32 6, i32 9}
// CHECK: !{i32 0, i64 8657043456}
// OLD: shader model 6.9 needs validator version 1.9 or later

FeedbackTexture2D<SAMPLER_FEEDBACK_MIN_MIP> feedback;
Texture2D picture;
SamplerState smooth;

[shader("pixel")] float4 main(float2 place : PLACE) : SV_Target {
    feedback.WriteSamplerFeedback(picture, smooth, place);
    return picture.Sample(smooth, place);
}
