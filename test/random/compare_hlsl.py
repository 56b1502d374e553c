#!/usr/bin/env python3
"""Runs seeded random HLSL programs on Kiln's devices, and compares each result with that of a model in Python.

The programs have structs, matrices, bit-fields, 16 and 64 bits, float reductions, nested exits and wave operations,
and read buffers that the model lays out. A program that gives another result stays in its folder, and the command
that shows it is printed. `--on dxc` runs dxc's DXIL in Kiln's place, which checks the model itself.
"""
import shlex
import shutil
import sys

from hlsl_model.data import unpack
from hlsl_model.program import THREADS, generate
from seeds import DEVICE_OPTIONS, check_seeds, output_of


def where(device, program):
    """The options that run a program on a device, or None if it cannot. PoCL lacks waves and halves."""
    if device in ("dxil", "dxc"):
        return DEVICE_OPTIONS["cpu"] + (DEVICE_OPTIONS["dxil"] if device == "dxil" else [])
    if device == "vulkan":
        return DEVICE_OPTIONS[device] + program.vulkan_options
    if device == "opencl":  # PoCL 7 miscompiles some loops over the work-items of a group, as in seed 102
        return None if program.has_waves or program.has_halves else [*DEVICE_OPTIONS[device], "-D", "GROUP=1"]
    return DEVICE_OPTIONS[device]


def agrees(program, source, options):
    folder = source.parent
    saved = folder / "saved.bin"
    command = ["kiln", "run", str(source), "-w", *options, "--global", str(THREADS), "--print", "Hashes"]
    command += ["--arg", f"Hashes=zeros:{THREADS}", "--save", f"Records={saved}"]
    command += [word for name in program.buffers for word in ("--arg", f"{name}={folder / name}.bin")]
    printed = output_of(command)
    gives, expected = printed.split(), [*map(str, program.hashes)]
    if gives == expected:
        gives, expected = unpack(program.records_type, saved.read_bytes()), program.records
    if gives != expected:
        print(shlex.join(command), flush=True)
        for label, values in ("gives   ", gives), ("expected", expected):
            print(f"  {label}", *values[:200])
    return gives == expected


def check(seed, folder, devices, levels):
    program = generate(seed)
    folder = folder / f"seed{seed}"
    folder.mkdir(exist_ok=True)
    for name, data in program.buffers.items():
        (folder / f"{name}.bin").write_bytes(data)
    source, binary = folder / "program.hlsl", folder / "dxc.dxil"
    source.write_text(program.text)
    results = []
    for device in devices:
        for level in levels if (options := where(device, program)) else []:
            if device != "dxc":
                results.append(agrees(program, source, [*program.options, *options, level]))
                continue
            binary.unlink(missing_ok=True)
            output_of(["dxc", str(source), *program.options, level, "-Fo", str(binary)])
            results += [agrees(program, binary, options)] if binary.exists() else []
    if all(results):
        shutil.rmtree(folder)
    return all(results) if results else None


if __name__ == "__main__":
    sys.exit(check_seeds(__doc__, check))
