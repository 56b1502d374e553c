# A job for blur.hlsl: a row of three texels, of which the middle one is red.
Shaders:
  - {Stage: Compute, Entry: main}
Buffers:
  - Name: Picture
    Format: Float32
    Channels: 4
    Data: [0, 0, 0, 1, 1, 0, 0, 1, 0, 0, 0, 1]
    OutputProps: {Width: 3, Height: 1, Depth: 1}
  - Name: Result
    Format: Float32
    Channels: 4
    FillSize: 48
    OutputProps: {Width: 3, Height: 1, Depth: 1}
  - Name: Expected
    Format: Float32
    Channels: 4
    Data: [0.25, 0, 0, 1, 0.5, 0, 0, 1, 0.25, 0, 0, 1]
    OutputProps: {Width: 3, Height: 1, Depth: 1}
Results:
  - {Result: Blurred, Rule: BufferExact, Actual: Result, Expected: Expected}
DescriptorSets:
  - Resources:
    - {Name: Picture, Kind: Texture2D, DirectXBinding: {Register: 0, Space: 0}, VulkanBinding: {Binding: 0}}
    - {Name: Result, Kind: RWTexture2D, DirectXBinding: {Register: 1, Space: 0}, VulkanBinding: {Binding: 1}}
