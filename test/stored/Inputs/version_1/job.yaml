Shaders:
  - Stage: Compute
    Entry: main
DispatchParameters:
  DispatchGroupCount: [1, 1, 1]
Buffers:
  - { Name: Settings, Format: Float32, Data: [0, 0, 0, 0, 3, 0, 0.5, 0] }
  - { Name: Steps, Format: Float32, Stride: 12, Data: [1, 0, 10, 2, 0, 20] }
  - { Name: Out, Format: Float32, Stride: 4, FillSize: 8 }
  - { Name: Expected, Format: Float32, Stride: 4, Data: [27, 53] }
Results:
  - { Result: Scaled, Rule: BufferExact, Actual: Out, Expected: Expected }
DescriptorSets:
  - Resources:
      - { Name: Settings, Kind: ConstantBuffer, DirectXBinding: { Register: 0, Space: 0 } }
      - { Name: Steps, Kind: StructuredBuffer, DirectXBinding: { Register: 1, Space: 0 } }
      - { Name: Out, Kind: RWStructuredBuffer, DirectXBinding: { Register: 2, Space: 1 } }
