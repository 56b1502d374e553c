"""Generates pixel shaders like an engine's: a long library, of which one material uses a part.

    python3 -m tools.benchmark.large_shader SCALE > large.hlsl

At scale 1 it has about 10,000 lines and inlines to about 20,000 instructions. It includes kernels/engine.hlsli.
"""
from __future__ import annotations

import random
import sys

NODES, LAYERS, NODES_IN_A_LAYER = 1000, 10, 8
STEPS = [
    "value = lerp(value, value.yzwx * {a}, saturate(dot(value.xyz, surface.normal) + {b}));",
    "value += Layers[{i}].Sample(Trilinear, surface.uv * {a} + value.xy * {b});",
    "value.xyz = mul((float3x3)Frames[{i}], value.xyz) * {a};",
    "value.w += value_noise(surface.position * {a} + value.xyz) * {b};",
    "if (Switches & {bit}) value = pow(abs(value), {a}) + Parameters[{i}];",
    "value.xy = rotate(value.xy, Time * {a} + surface.uv.x);",
    "value = smoothstep({b}, {a} + 1, value) * Parameters[{i}].wzyx + value;",
    "value.xyz = overlay(value.xyz, Parameters[{i}].xyz * {b});",
]


def node(index: int, chance: random.Random) -> str:
    steps = [
        chance.choice(STEPS).format(
            a=round(chance.uniform(0.5, 3), 3),
            b=round(chance.random(), 3),
            i=chance.randrange(8),
            bit=1 << chance.randrange(16),
        )
        for _ in range(6)
    ]
    return (
        f"float4 node_{index}(Surface surface, float4 value) {{\n    "
        + "\n    ".join(steps)
        + "\n    return value;\n}\n"
    )


def large_shader(scale: int) -> str:
    chance = random.Random(scale)
    lines = ['#include "engine.hlsli"', *(node(index, chance) for index in range(NODES * scale))]
    lines.append(
        "float4 main(Varyings input) : SV_Target {\n    Surface surface = surface_at(input);\n    float3 color = 0;"
    )
    for _ in range(LAYERS * scale):
        calls = "float4(surface.albedo, surface.roughness)"
        for index in chance.sample(range(NODES * scale), NODES_IN_A_LAYER):
            calls = f"node_{index}(surface, {calls})"
        lines.append(f"    blend_layer(surface, {calls});\n    color += shade(surface);")
    return "\n".join([*lines, "    return float4(tone_map(color), 1);\n}\n"])


if __name__ == "__main__":
    print(large_shader(int(sys.argv[1])))
