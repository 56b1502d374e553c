// A guard for NaN or for a value out of range is left out where it can do nothing.
// DEFINE: %{code} = kiln compile %s -t spirv -S -T ps_6_0 -E
// RUN: %{code} bounded | FileCheck %s --check-prefix=BOUNDED --implicit-check-not=OpSelect --implicit-check-not=Max
// RUN: %{code} pixel | FileCheck %s --check-prefix=PIXEL
// RUN: %{code} unbounded | FileCheck %s --check-prefix=UNBOUNDED
// RUN: %{code} unbounded -ffinite-math-only | FileCheck %s --check-prefix=FINITE --implicit-check-not=OpIsNan
// RUN: %{code} halves | FileCheck %s --check-prefix=HALVES
// RUN: %{code} swapped | FileCheck %s --check-prefix=SWAPPED --implicit-check-not=OpISub
// RUN: %{code} halves -Gis | FileCheck %s --check-prefix=STRICT --implicit-check-not=PackHalf

// BOUNDED: NClamp
// BOUNDED: OpConvertFToU
// BOUNDED: FMin
uint4 bounded(float4 x : X) : SV_Target {
    float4 share = saturate(x);
    return uint4(share * 255 + 0.5) + asuint(min(share, 0.5));
}

// Only the depth needs its guard.
// PIXEL-NOT: Max
// PIXEL: OpConvertFToS
// PIXEL-NOT: OpSelect
// PIXEL: NMax
// PIXEL: OpConvertFToU
uint2 pixel(float4 position : SV_Position) : SV_Target {
    return int2(position.xy) + uint(position.w);
}

// UNBOUNDED: NMax
// UNBOUNDED: OpFOrdGreaterThanEqual
// UNBOUNDED: OpIsNan
// UNBOUNDED: NClamp
// FINITE: FMax
// FINITE: OpFOrdGreaterThanEqual
// FINITE: FClamp
int4 unbounded(float4 x : X) : SV_Target {
    return int4(x) + asint(saturate(x));
}

// SWAPPED-COUNT-2: PackHalf2x16
uint2 swapped(nointerpolation uint2 bits : BITS) : SV_Target {
    return f32tof16(f16tof32(bits).yx);
}

// HALVES: PackHalf2x16
// HALVES: UnpackHalf2x16
// HALVES: OpISub
// STRICT: OpShiftRightLogical
uint halves(float x : X) : SV_Target {
    return f32tof16(x);
}
