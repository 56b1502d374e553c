# One triangle over a target of two by two pixels.
Shaders: [{Stage: Vertex, Entry: corner}, {Stage: Pixel, Entry: shade}]
Buffers:
  - {Name: Corners, Format: Float32, Stride: 8, Data: [-1, -1, 7, -1, -1, 7]}
  - {Name: Target, Format: Float32, Channels: 4, FillSize: 64, OutputProps: {Width: 2, Height: 2, Depth: 1}}
  - {Name: Visits, Format: UInt32, Stride: 4, FillSize: 4}
Bindings:
  VertexBuffer: Corners
  RenderTarget: Target
  VertexAttributes: [{Name: POSITION, Format: Float32, Channels: 2, Offset: 0}]
DescriptorSets:
  - Resources:
      - {Name: Visits, Kind: RWStructuredBuffer, DirectXBinding: {Register: 0, Space: 0}, VulkanBinding: {Binding: 0}}
