"""Measures what ten times as much of one thing costs. It passes -Vd, since SPIRV-Tools' validator is not linear."""
from __future__ import annotations

import tempfile
from collections.abc import Callable
from pathlib import Path

from .processes import measure, total_time

SMALL, FACTOR, ROUNDS = 1000, 10, 5

RETURNING_LOOP = "for (uint i# = 0; i# < id; i#++) { x += Data[i#]; if (x > #) return x * #; }"
NESTED_LOOP = """for (uint i# = 0; i# < id; i#++) {
    bool done = false;
    for (uint j = 0; j < id; j++) { x += Data[j]; if (x > #) { done = true; x *= 3; break; } }
    if (done) break;
    if (x < 1) continue;
    x++;
}"""
SWITCH_IN_LOOP = """switch (uint(Data[#])) {
    case 1: x *= 2; continue;
    case 2: x += #; break;
    default: if (x > 3) break; x = sin(x);
}"""


def repeat(template: str, count: int) -> str:
    return "\n".join(template.replace("#", str(index)) for index in range(count))


def shader(declarations: str, body: str) -> str:
    return (
        f"RWStructuredBuffer<float> Data;\n{declarations}\n[numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) {{\n"
        f"float x = Data[id];\n{body}\nData[id] = x;\n}}\n"
    )


def loop_with_exit_values(count: int) -> str:
    """Both exits are too large to stay inside the loop, so SPIR-V passes the values through a shared merge."""
    return f"""for (uint i = 0;; i++) {{
    if (Data[i] > 7) {{ {repeat("Data[id + #] = x++;", 200)} break; }}
    {repeat("float v# = #;", count)}
    if (Data[i] > 3) {{ {repeat("v# = Data[i + #];", count)} }}
    Data[i] = 0;
    if (Data[i + 1] > 5) {{ {repeat("Data[#] = v#;", count)} break; }}
}}"""


KINDS: dict[str, Callable[[int], str]] = {
    "functions": lambda n: shader(repeat("float f#(float x) { return sin(x) + #; }", n), repeat("x = f#(x);", n)),
    "statements": lambda n: shader("", repeat("x = x * Data[id + #] + #; Data[#] = x;", n)),
    "variables": lambda n: shader("", repeat("float4 v# = x + float4(#, 1, 2, 3); x = dot(v#, v#.wzyx);", n)),
    "resources": lambda n: shader(repeat("Buffer<float> B#;", n), repeat("x += B#[id];", n)),
    "branches": lambda n: shader("", repeat("if (x > #) Data[#] = x++; else x *= Data[#];", n)),
    "early returns": lambda n: shader("", repeat("if (Data[#] > x) return; Data[id + #] = x++;", n)),
    "loops": lambda n: shader("", repeat("for (uint i# = 0; i# < id; i#++) { x += Data[i#]; if (x > #) break; }", n)),
    "returning loops": lambda n: shader(
        "float f(float x, uint id) {\n" + repeat(RETURNING_LOOP, n) + "\nreturn x;\n}", "x = f(x, id);"
    ),
    "nested loops": lambda n: shader("", repeat(NESTED_LOOP, n)),
    "exit values": lambda n: shader("", loop_with_exit_values(n)),
    "switches": lambda n: shader("", "for (uint i = 0; i < id; i++) {\n" + repeat(SWITCH_IN_LOOP, n) + "\n}"),
    "cases": lambda n: shader("", "switch (id) {\n" + repeat("case #: x = sin(x + Data[#]); break;", n) + "\n}"),
    "fall-throughs": lambda n: shader("", "switch (id) {\n" + repeat("case #: x = sin(x + Data[#]);", n) + "\n}"),
    "same tests": lambda n: shader("", repeat("if (id > 3) Data[#] = x;", n)),
    "unrolled loops": lambda n: shader("", repeat("[unroll] for (int i# = 0; i# < 2; i#++) x *= Data[i# + #];", n)),
    "unrolled breaks": lambda n: shader(
        "", f"[unroll] for (int i = 0; i < {n}; i++) {{ if (Data[i] > x) break; x++; }}"
    ),
    "iterations": lambda n: shader("", f"[unroll({n})] for (int i = 0; i < {n}; i++) x = sin(x) + Data[i];"),
}


def typical_times(small: list[str], large: list[str], folder: Path) -> tuple[float, float]:
    """The round with the median ratio. Each size gets about the same time in a round, and so the same noise."""
    rounds = [(total_time([small] * FACTOR, folder) / FACTOR, total_time([large], folder)) for _ in range(ROUNDS)]
    return sorted(rounds, key=lambda times: times[1] / times[0])[ROUNDS // 2]


def report(kiln: str) -> None:
    print(f"{'ten times the':16} {'target':7} {'ms':>8} {'then ms':>8} {'time':>6} {'memory':>7}")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for kind, generate in KINDS.items():
            (folder / "small.hlsl").write_text(generate(SMALL))
            (folder / "large.hlsl").write_text(generate(SMALL * FACTOR))
            for target in ("dxil", "spirv"):
                commands = [
                    [kiln, "compile", "-T", "cs_6_0", "-Vd", "-w", "-t", target, f"{size}.hlsl"]
                    for size in ("small", "large")
                ]
                small, large = (measure(command, folder) for command in commands)
                before, after = typical_times(commands[0], commands[1], folder)
                print(
                    f"{kind:16} {target:7} {before * 1e3:8.1f} {after * 1e3:8.1f} {after / before:5.1f}x"
                    f" {large.kilobytes / small.kilobytes:6.1f}x",
                    flush=True,
                )
