#!/usr/bin/env python3
"""Runs seeded random programs on Kiln's devices, and compares each result with Oclgrind's.

Oclgrind interprets the OpenCL C source, and shares no code with Kiln but Clang's. A program that gives
another result stays in the folder, and the command that shows it is printed.
"""
from __future__ import annotations

import re
import shlex
import sys
from pathlib import Path

from generator import GROUP, ITEMS, Program, generate
from seeds import DEVICE_OPTIONS, check_seeds, output_of


def reference(source: Path, program: Program) -> list[str]:
    simulation = source.with_suffix(".sim")
    simulation.write_text(
        f"{source}\nprogram\n{ITEMS} 1 1\n{GROUP} 1 1\n"
        f"<size={4 * ITEMS} uint>\n{' '.join(map(str, program.data))}\n"
        f"<size={4 * ITEMS + 4} uint fill=0 dump>\n"
    )
    text = output_of(["oclgrind-kernel", "--build-options", "-w -cl-opt-disable", str(simulation)])
    simulation.unlink()
    values = re.findall(r"out\[\d+\] = (\d+)", text)
    if len(values) != ITEMS + 1:
        sys.exit(f"Oclgrind could not run {source}:\n{text}")
    return values


def agrees(source: Path, program: Program, expected: list[str], options: list[str]) -> bool:
    profile, out = (["-T", "cs_6_0"], "result") if source.suffix == ".hlsl" else ([], "out")
    command = [
        "kiln",
        "run",
        str(source),
        "-w",
        *profile,
        *options,
        "--global",
        str(ITEMS),
        "--print",
        out,
        "--arg",
        f"{out}=zeros:{ITEMS + 1}",
        "--arg",
        f"data={','.join(map(str, program.data))}",
    ]
    printed = output_of(command)
    if printed.split() != expected:
        print(f"{shlex.join(command)}\n  gives    {printed.strip()}\n  expected {' '.join(expected)}", flush=True)
    return printed.split() == expected


def check(seed: int, folder: Path, devices: list[str], levels: list[str]) -> bool:
    variants = [[*DEVICE_OPTIONS[device], level] for device in devices for level in levels]
    program = generate(seed)
    sources = {folder / f"seed{seed}.cl": program.opencl}
    if program.hlsl:
        sources[folder / f"seed{seed}.hlsl"] = program.hlsl
    for path, text in sources.items():
        path.write_text(text)
    expected = reference(next(iter(sources)), program)
    results = [agrees(path, program, expected, options) for path in sources for options in variants]
    for path in sources if all(results) else []:
        path.unlink()
    return all(results)


if __name__ == "__main__":
    sys.exit(check_seeds(__doc__, check))
