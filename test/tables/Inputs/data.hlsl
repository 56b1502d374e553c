#define ROOT "CBV(b0), CBV(b3), SRV(t0), SRV(t4), UAV(u2)"
#define BINDINGS "ResourceName, Binding, Space; In, t9, 5"
#define SEVEN 7
#define PASTE(number) pasted_##number
#ifndef THREADS
#define THREADS 1
#endif
#ifdef INCLUDES
#include "included.hlsli"
#endif
static int WORD;
static int PASTE(SEVEN), version = __HLSL_VERSION;

float Gain;
cbuffer Constants : register(b3) {
#ifdef LAYOUTS
    float First;
    float2 Pair;
    float Row[2];
    float Last;
#else
    float2x2 Turn;
#endif
};
StructuredBuffer<float> Unused : register(t0);
ByteAddressBuffer In;
StructuredBuffer<float> Table : register(t4);
RWStructuredBuffer<float> Out : register(u2);

[numthreads(THREADS, 1, 1)]
void main() {
#if defined(LAYOUTS)
    Out[0] = First + Pair.x + Row[1] + Last;
#elif defined(SATURATES)
    Out[0] = saturate(Gain);
#elif defined(READS_MATRIX)
    Out[0] = In.Load<float2x2>(0)[0][1];
#else
    Out[0] = Turn[0][1];
    float scaled = Table[0] * Gain;
    Out[1] = scaled;
    if (scaled > 0)
        Out[2] = (half)scaled * In.Load<float>(4);
#endif
#ifdef PRINTS
    printf("%f", Gain);
#endif
#ifdef WRITES_GLOBAL
    Gain = 1;
#endif
#ifdef WARNS
#line 100 "elsewhere.hlsl"
    float2 cut = float3(1, 2, 3);
#endif
}
