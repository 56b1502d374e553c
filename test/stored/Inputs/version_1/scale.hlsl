struct Step { float factor; float2 shift; };
cbuffer Settings : register(b0) { float2x2 Turn; float Bias; };
StructuredBuffer<Step> Steps : register(t1);
RWStructuredBuffer<float> Out : register(u2, space1);

[numthreads(2, 1, 1)] void main(uint id : SV_DispatchThreadID) {
    Out[id] = (Steps[id].factor * Turn[0][1] + Steps[id].shift.y + Bias) * GAIN;
}
