// Explicit layouts. Word n of Words holds n, so each value read is its own offset in words.
// LAUNCH: --global 1 --arg Words=uint:0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29 \
//   --arg Pushed=0,1,2,3,4,5,6,7,8,9,10,11 --arg scale=2 --arg turn=1,2,3,4 --arg steps=10,20,30 --arg one=1 \
//   --arg Rows=float:zeros:6 --arg Out=uint:zeros:17 --print Out --print Rows
// EXPECT: 0 4 7 9 12 17 22 3 2 6 8 9 10 4 6 40 3
// EXPECT: 1 7 5 2 8 6
#version 450
#extension GL_EXT_scalar_block_layout : require

struct Item { uint a; uvec2 b; };
layout(binding = 0, std430) readonly buffer Words { uint first; uvec3 three; uint after; uint plain[2]; Item items[]; };
layout(binding = 1) buffer Out { uint results[]; };
layout(binding = 2, std140) uniform Constants { uint scale; mat2 turn; uint steps[3]; uint one; };
layout(binding = 4, scalar, row_major) buffer Matrix { mat3x2 m; } Rows;
layout(push_constant, scalar) uniform Pushed { uint lead; uint list[3]; uvec3 vectors[2]; uvec2 last; };

void main() {
    uint n = 0;
    results[n++] = first;
    results[n++] = three.x;
    results[n++] = after;
    results[n++] = plain[one];
    results[n++] = items[0].b.x;
    results[n++] = items[one].b[one];
    results[n++] = items[3].a;
    results[n++] = list[one + 1];
    results[n++] = list[1];
    results[n++] = vectors[0].z;
    uvec3 second = vectors[one];
    results[n++] = second.y;
    results[n++] = second.z;
    results[n++] = last.x;
    results[n++] = uint(turn[1][one]);
    results[n++] = uint((vec2(1) * turn).y);
    results[n++] = steps[one] * scale;
    results[n++] = uint((turn * vec2(1)).x);
    results[0] += uint(items.length()) - 5;
    Rows.m = mat3x2(1, 2, 3, 4, 5, 6);
    Rows.m[one] += 4;
}
