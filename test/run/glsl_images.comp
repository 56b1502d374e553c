// A combined sampler, a projection, gathers, an offset, and the channels that a format lacks.
// LAUNCH: --global 1 --arg picture=2x2:10,0,0,0,20,0,0,0,30,0,0,0,40,0,0,0 --arg picture_sampler=point,clamp \
//   --arg counts=2x1:5,6 --arg Out=float:zeros:13 --print Out --print counts
// EXPECT: 20 30 30 40 20 10 40 2 6 0 1 5 20
// EXPECT: 8 9
// SKIP: vulkan opencl: a combined sampler is one descriptor there, and OpenCL does not gather
#version 450

layout(binding = 0) uniform sampler2D picture;
layout(binding = 1, r32ui) uniform uimage2D counts;
layout(binding = 2) buffer Out { float results[]; };
uint count = 0;
void put(float x) { results[count++] = x; }

void main() {
    put(textureLod(picture, vec2(0.75, 0.25), 0).x);
    put(textureProjLod(picture, vec3(1, 3, 4), 0).x);
    vec4 four = textureGather(picture, vec2(0.5));
    for (int i = 0; i < 4; i++)
        put(four[i]);
    put(texelFetchOffset(picture, ivec2(0, 1), 0, ivec2(1, 0)).x);
    put(textureSize(picture, 0).y);
    uvec4 texel = imageLoad(counts, ivec2(1, 0));
    put(texel.x);
    put(texel.y);
    put(texel.w);
    put(imageAtomicAdd(counts, ivec2(0), 3));
    imageStore(counts, ivec2(1, 0), uvec4(9));
    const ivec2 offsets[4] = {ivec2(0), ivec2(1, 0), ivec2(0, 1), ivec2(1)};
    put(textureGatherOffsets(picture, vec2(0.5), offsets).y);
}
