// A shader that calls a function of another file.
//
//     kiln run linked.hlsl --link grade.hlsl --global 2 --arg Values=0.25,0.5 --print Values
RWStructuredBuffer<float> Values : register(u0);

float grade(float brightness);

[shader("compute")]
[numthreads(1, 1, 1)]
void main(uint index : SV_DispatchThreadID) {
    Values[index] = grade(Values[index]);
}
