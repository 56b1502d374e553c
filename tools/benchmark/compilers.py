"""Compiles single files beside dxc and clang: time, peak memory and instructions, with validation on."""
from __future__ import annotations

import json
import shutil
import subprocess
import tempfile
from pathlib import Path

from .large_shader import large_shader
from .processes import best_times, measure

LLVM_VERSION = (Path(__file__).parents[2] / "cmake/llvm_version.txt").read_text().strip()
SOURCES = Path(__file__).resolve().parent / "kernels"
SAMPLES = SOURCES.parents[2] / "samples"
CLANG = {
    "spirv-cl": ["--target=spirv64", "-O2", "-c"],
    "amdgpu": [
        "--target=amdgcn-amd-amdhsa",
        "-mcpu=gfx1100",
        "-nogpulib",
        "-O3",
        "-fuse-ld=lld",
        "-Xclang",
        "-mlink-builtin-bitcode",
        "-Xclang",
        "/usr/lib/clc/amdgcn-amd-amdhsa.bc",
    ],
}


def instructions(kiln: str, binary: Path) -> int:
    return int(json.loads(subprocess.check_output([kiln, "inspect", "--json", str(binary)]))["instructions"])


def compare(kiln: str, folder: Path, source: Path, target: str, flags: list[str]) -> None:
    gpu = ["-mcpu=gfx1100"] if target == "amdgpu" else []
    ours = [kiln, "compile", "-w", "-t", target, *gpu, *flags, str(source), "-o", "ours"]
    if target in CLANG:
        peer = [f"clang-{LLVM_VERSION}", "-w", *CLANG[target], str(source), "-o", "peer"]
    else:
        peer = ["dxc", "-no-warnings", *(["-spirv"] if target == "spirv" else []), *flags, str(source), "-Fo", "peer"]
    our_run, peer_run = measure(ours, folder), measure(peer, folder)
    seconds, peer_seconds = best_times([ours, peer], folder, 10 if peer_run.seconds < 0.3 else 2)
    size, peer_size = instructions(kiln, folder / "ours"), instructions(kiln, folder / "peer")
    print(
        f"{source.name:14} {target:8} {seconds * 1e3:8.1f} {peer_seconds * 1e3:8.1f} {peer_seconds / seconds:7.1f}x"
        f" {our_run.kilobytes / peer_run.kilobytes:7.2f} {size / peer_size:7.2f} ({peer_size})",
        flush=True,
    )


def report(kiln: str) -> None:
    print(f"{'source':14} {'target':8} {'Kiln ms':>8} {'peer ms':>8} {'speed':>8} {'memory':>7} instructions")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shaders = [(SAMPLES / "matmul.hlsl", "cs_6_0"), (SAMPLES / "edges.hlsl", "cs_6_0")]
        for scale in (1, 3):
            shaders.append((folder / f"engine_x{scale}.hlsl", "ps_6_0"))
            shaders[-1][0].write_text(large_shader(scale))
        if not shutil.which("dxc"):
            print("dxc is not on PATH: skipped HLSL")
            shaders = []
        for source, profile in shaders:
            for target in ("dxil", "spirv"):
                compare(kiln, folder, source, target, ["-T", profile, "-I", str(SOURCES)])
        for source in (SAMPLES / "nbody.cl", SOURCES / "cpu.cl"):
            for target in CLANG:
                compare(kiln, folder, source, target, [])
