Shaders:
  - Stage: Compute
    Entry: borders
Buffers:
  - {Name: colour, Format: Float32, Channels: 4, Data: [1, 2, 3, 4], OutputProps: {Width: 1, Height: 1, Depth: 1}}
  - {Name: red, Format: Float32, Channels: 1, Data: [8], OutputProps: {Width: 1, Height: 1, Depth: 1}}
  - {Name: pairs, Format: Int32, Channels: 2, Data: [5, 6], OutputProps: {Width: 1, Height: 1, Depth: 1}}
  - {Name: out, Format: Float32, FillSize: 96}
DescriptorSets:
  - Resources:
      - {Name: colour, Kind: Texture2D, DirectXBinding: {Register: 0, Space: 0}}
      - {Name: red, Kind: Texture2D, DirectXBinding: {Register: 1, Space: 0}}
      - {Name: pairs, Kind: Texture2D, DirectXBinding: {Register: 2, Space: 0}}
      - {Name: out, Kind: RWByteAddressBuffer, DirectXBinding: {Register: 0, Space: 0}}
