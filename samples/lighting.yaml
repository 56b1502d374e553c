# A job that draws lighting.hlsl into 128 by 128 pixels.
Shaders:
  - {Stage: Vertex, Entry: Cover}
  - {Stage: Pixel, Entry: Shade}
Buffers:
  - {Name: Corners, Format: Float32, Stride: 8, Data: [-1, -1, 3, -1, -1, 3]}
  - {Name: Light, Format: Float32, Data: [-1, 1, 1.5, 60, 0.8, 0.3, 0.1, 0.1]}
  - {Name: Target, Format: Float32, Channels: 4, FillSize: 262144, OutputProps: {Width: 128, Height: 128, Depth: 1}}
Bindings:
  VertexBuffer: Corners
  VertexAttributes: [{Name: POSITION, Format: Float32, Channels: 2, Offset: 0}]
  RenderTarget: Target
DescriptorSets:
  - Resources:
    - {Name: Light, Kind: ConstantBuffer, DirectXBinding: {Register: 0, Space: 0}, VulkanBinding: {Binding: 0}}
