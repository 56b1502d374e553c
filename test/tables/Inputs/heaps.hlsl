SamplerState Bound : register(s5);

[numthreads(1, 1, 1)]
void main() {
    Texture2D source = ResourceDescriptorHeap[0];
    RWTexture2D<float4> result = ResourceDescriptorHeap[1];
    RWStructuredBuffer<uint> counted = ResourceDescriptorHeap[2];
    SamplerState chosen = SamplerDescriptorHeap[0];
    result[uint2(counted.IncrementCounter(), 0)] = source.SampleLevel(Bound, 0, 0) + source.SampleLevel(chosen, 0, 0);
}
