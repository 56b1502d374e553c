// NaN, infinity and minus zero are asked for where the code depends on them, in each width that it computes in.
// RUN: kiln compile %s -t spirv -S -T cs_6_2 -DVALUE='sqrt(x) * 2 + dot(float2(x, 1), y.xx)' | not grep Preserve
// RUN: kiln compile %s -t spirv -S -T cs_6_2 -DVALUE='x + y' -Gis | FileCheck %s --check-prefix=SINGLE
// RUN: kiln compile %s -t spirv -S -T cs_6_2 -DVALUE='x + y' -DPRECISE=precise | FileCheck %s --check-prefix=SINGLE
// RUN: kiln compile %s -t spirv -S -T cs_6_2 -DVALUE='isinf(x + y)' | FileCheck %s --check-prefix=SINGLE
// RUN: kiln compile %s -t spirv -S -T cs_6_2 -DVALUE='x * 0' | FileCheck %s --check-prefix=SINGLE
// SINGLE: OpExtension "SPV_KHR_float_controls"
// SINGLE-NOT: Preserve 16
// SINGLE: OpExecutionMode %main SignedZeroInfNanPreserve 32
// SINGLE-NOT: Preserve 64

// RUN: kiln compile %s -t spirv -S -T cs_6_2 -Gis -enable-16bit-types -DVALUE='(float)((half)x * (half)y + (double)y)' | FileCheck %s --check-prefix=ALL
// ALL: SignedZeroInfNanPreserve 16
// ALL-NEXT: SignedZeroInfNanPreserve 32
// ALL-NEXT: SignedZeroInfNanPreserve 64

// RUN: kiln compile %s -T cs_6_2 -t dxil -DVALUE='x + y' -o %t.dxil
// RUN: kiln compile %t.dxil -t spirv -S -Gis | FileCheck %s --check-prefix=STRICT
// STRICT: SignedZeroInfNanPreserve 32
// STRICT: NoContraction

// A precise function is spelled out, so that each step can be marked.
// RUN: kiln compile %s -t spirv -S -T cs_6_2 -DPRECISE=precise -DVALUE='length(cross(x.xxx, float3(y, x, y)))' \
// RUN:     | FileCheck %s --check-prefix=STRICT --implicit-check-not=Cross --implicit-check-not=Length

// RUN: not kiln compile %s -t spirv -S -T cs_6_2 -DVALUE=x+y -Gis -fspv-extension=SPV_KHR_multiview 2>&1 | FileCheck %s --check-prefix=REFUSED
// RUN: kiln compile %s -t spirv -T cs_6_2 -DVALUE=x+y -DPRECISE=precise -WX -fspv-extension=SPV_KHR_multiview -o %t 2>&1 | FileCheck %s --check-prefix=WARNED
// REFUSED: error: this needs the extension SPV_KHR_float_controls
// WARNED: warning: strict arithmetic keeps NaN, infinity and minus zero only with SPV_KHR_float_controls
#ifndef PRECISE
#define PRECISE
#endif
RWStructuredBuffer<float> Data;

[numthreads(1, 1, 1)]
void main() {
    float x = Data[0], y = Data[1];
    PRECISE float value = VALUE;
    Data[2] = value;
}
