struct Varyings {
    float zulu : ZULU;
    float3 alpha : ALPHA;
    float4 position : SV_Position;
};

Varyings vs(uint vertex : SV_VertexID, uint instance : SV_InstanceID) {
    Varyings result = {1, 2, 3, 4, vertex, 0.25, instance, 1};
#ifdef SCALES
    result.position.x *= 3;
#endif
    return result;
}

#ifdef COUNTS_LANES
#define zulu zulu + WaveActiveBallot(input.zulu > 0).x
#endif
float ps(Varyings input) : SV_Target { return input.zulu + input.position.w; }
