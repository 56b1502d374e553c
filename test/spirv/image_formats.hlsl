// The formats that dxc infers. `half` asks for 16 bits only while it has 32.
// DEFINE: %{format} = kiln compile %s -T cs_6_2 -t spirv -S
// RUN: %{format} -DTEXEL=half2 | grep 'OpTypeImage .* Rg16f$' | count 2
// RUN: %{format} -DTEXEL=min16float4 | grep 'OpTypeImage .* Rgba16f$' | count 2
// RUN: %{format} -DTEXEL=min12int | grep 'OpTypeImage .* R16i$' | count 2
// RUN: %{format} -DTEXEL=min16uint2 -enable-16bit-types | grep 'OpTypeImage .* Rg16ui$' | count 2
// RUN: %{format} -DTEXEL=float4 | grep 'OpTypeImage .* Rgba32f$' | count 2
// RUN: %{format} -DTEXEL=half4 -enable-16bit-types | grep 'OpTypeImage .* Unknown$' | count 2
// RUN: %{format} -DTEXEL=half3 | grep 'OpTypeImage .* Unknown$' | count 2
// RUN: %{format} -DTEXEL=bool | grep 'OpTypeImage .* Unknown$' | count 2
// RUN: %{format} -DTEXEL=half4 -fspv-use-unknown-image-format | grep 'OpTypeImage .* Unknown$' | count 2
Buffer<TEXEL> In;
RWTexture1D<TEXEL> Out;

[numthreads(1, 1, 1)] void main() { Out[0] = In[0]; }
