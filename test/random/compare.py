#!/usr/bin/env python3
"""Runs seeded random programs on Kiln's devices, and compares each result with Oclgrind's.

Oclgrind interprets the OpenCL C source, and shares no code with Kiln but Clang's. A program that gives
another result stays in the folder, and the command that shows it is printed.
"""
from __future__ import annotations

import argparse
import re
import shlex
import subprocess
import sys
from pathlib import Path

from generator import GROUP, ITEMS, Program, generate

# "dxil" stands for the CPU, by way of DXIL and back.
DEVICES = {
    "cpu": ["--on", "cpu"],
    "vulkan": ["--on", "vulkan"],
    "opencl": ["--on", "opencl"],
    "dxil": ["--through", "dxil"],
}
SECONDS_ALLOWED = 120


def output_of(command: list[str]) -> str:
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=SECONDS_ALLOWED, check=False)
    except subprocess.TimeoutExpired:
        return "no answer"
    return done.stderr if done.returncode else done.stdout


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


def check(seed: int, folder: Path, variants: list[list[str]]) -> bool:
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


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=100, help="how many seeds")
    parser.add_argument("--on", default=",".join(DEVICES), help="some of %(default)s")
    parser.add_argument("--levels", default="0,3", help="optimization levels (default %(default)s)")
    parser.add_argument("--folder", type=Path, default=Path("."), help="where programs are written")
    options = parser.parse_args()
    variants = [
        [*DEVICES[device], f"-O{level}"] for device in options.on.split(",") for level in options.levels.split(",")
    ]
    options.folder.mkdir(parents=True, exist_ok=True)
    agreed = sum(check(seed, options.folder, variants) for seed in range(options.first, options.first + options.count))
    print(f"{agreed} of {options.count} programs agree")
    return 0 if agreed == options.count else 1


if __name__ == "__main__":
    sys.exit(main())
