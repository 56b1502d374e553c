// The Process*TessFactors functions, which clamp and round factors as the partitioning asks.
#include "frontends/hlsl/intrinsics/intrinsic.h"

#define FACTORS(shape, signature) \
    {"Process" shape "TessFactorsAvg", signature, LOWER_FACTORS, .constant = COMBINE_AVERAGE}, \
        {"Process" shape "TessFactorsMax", signature, LOWER_FACTORS, .constant = COMBINE_MAX}, { \
        "Process" shape "TessFactorsMin", signature, LOWER_FACTORS, .constant = COMBINE_MIN \
    }

const Intrinsic tessellation_intrinsics[] = {
    FACTORS("2DQuad", "void: float4 float2 &float4 &float2 &float2"),
    FACTORS("Quad", "void: float4 float &float4 &float2 &float2"),
    FACTORS("Tri", "void: float3 float &float3 &float &float"),
    {"ProcessIsolineTessFactors", "void: float float &float &float", LOWER_ISOLINE_FACTORS},
    {0},
};
