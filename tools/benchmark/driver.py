"""Has Mesa's AMD driver compile Kiln's and dxc's SPIR-V for a GPU that need not be there, and compares the results."""
from __future__ import annotations

import json
import os
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

from .compilers import SAMPLES, SOURCES
from .engines import read_lists

FIGURES = {"instructions": "Instructions", "registers": "VGPRs", "cycles": "Inverse Throughput"}
SHIFTS = "-fvk-t-shift 1000 all -fvk-u-shift 2000 all -fvk-s-shift 3000 all".split()
SHADERS = [
    *((SAMPLES / f"{name}.hlsl", "main", "") for name in ("blur", "edges", "matmul")),
    *((SOURCES / "post.hlsl", entry, "") for entry in ("reproject", "pack", "sort")),
    *((SOURCES / "shade.hlsl", "main", f"-DMODEL={n} -DTAPS={n + 1} -DFOG={n % 4}") for n in range(5)),
]
# Each kind's VkDescriptorType, if it is read and if it is written.
DESCRIPTORS = {
    "sampler": (0, 0),
    "texture": (2, 3),
    "constant_buffer": (6, 6),
    "structured_buffer": (7, 7),
    "raw_buffer": (7, 7),
    "texel_buffer": (4, 5),
    "acceleration_structure": (1000150000, 1000150000),
}
UNBOUNDED_COUNT = 1024
NO_DRIVER = "no figures from RADV: select it with VK_ICD_FILENAMES"
Ratios = dict[str, float]


def build_host(folder: Path) -> None:
    host = Path(__file__).with_name("driver_statistics.c")
    subprocess.run(["cc", host, "-lvulkan", "-o", folder / host.stem], check=True)


def bindings(reflection: Path) -> list[str]:
    """Kiln's bindings are dxc's, so one layout serves both."""
    layout = {}
    for resource in json.loads(reflection.read_text())["resources"]:
        if "binding" in resource:
            kind = "texel_buffer" if resource.get("shape") == "buffer" else resource["kind"]
            described = DESCRIPTORS[kind][resource.get("writable", False)], resource["count"] or UNBOUNDED_COUNT
            layout[resource["set"], resource["binding"]] = described
            if "counter_binding" in resource:
                layout[resource.get("counter_set", resource["set"]), resource["counter_binding"]] = described
    return [str(word) for place, described in layout.items() for word in (*place, *described)]


def compile_in_driver(folder: Path, module: str, entry: str) -> dict[str, int]:
    """Gives nothing if the driver is not RADV, or fails on the module."""
    command = ["./driver_statistics", module, entry, *bindings(folder / "reflection.json")]
    environment = {"RADV_FORCE_FAMILY": "navi21", **os.environ, "MESA_SHADER_CACHE_DISABLE": "true"}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)
    reported = dict(line.rsplit("=", 1) for line in done.stdout.splitlines())
    if not reported.keys() >= set(FIGURES.values()):
        return {}
    return {figure: int(reported[name]) for figure, name in FIGURES.items()}


def compare(kiln: str, folder: Path, sources: Path, words: list[str]) -> Ratios:
    """Gives nothing if the driver has no figures for dxc's module."""
    flags = ["-spirv", "-no-warnings", *words, *([] if "-fvk-t-shift" in words else SHIFTS)]
    outputs = ["-o", str(folder / "ours"), "--reflect", str(folder / "reflection.json")]
    subprocess.run([kiln, "compile", *flags, *outputs], cwd=sources, check=True)
    subprocess.run(["dxc", *flags, "-Fo", folder / "peer"], cwd=sources, check=True)
    entry = json.loads((folder / "reflection.json").read_text())["entry_points"][0]["name"]
    if not (peer := compile_in_driver(folder, "peer", entry)):
        return {}
    if not (ours := compile_in_driver(folder, "ours", entry)):
        raise SystemExit(f"RADV takes dxc's module and not Kiln's: {' '.join(flags)}")
    return {figure: max(ours[figure], 1) / max(peer[figure], 1) for figure in FIGURES}


def print_means(label: str, shaders: list[Ratios]) -> None:
    means = (statistics.geometric_mean(shader[figure] for shader in shaders) for figure in FIGURES)
    print(f"{label:40}", *(f"{mean:13.2f}" for mean in means), flush=True)


def report_engines(kiln: str, folder: Path) -> None:
    every: list[Ratios] = []
    for name, checkout, rows in read_lists("spirv"):
        compute = [words for words in rows if words[words.index("-T") + 1].startswith("cs_")]
        if shaders := [ratios for words in compute if (ratios := compare(kiln, folder, checkout, words))]:
            print_means(f"{name}: {len(shaders)} of {len(compute)}", shaders)
            every += shaders
    if every:
        print_means(f"all {len(every)} of the engines", every)


def report(kiln: str) -> None:
    if not shutil.which("dxc"):
        print("dxc is not on PATH: skipped")
        return
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "own.hlsli").write_text("#define AMBIENT 0.1\n")
        build_host(folder)
        print(f"{'shader':40}", *(f"{figure:>13}" for figure in FIGURES))
        own: list[Ratios] = []
        for source, entry, macros in SHADERS:
            words = [str(source), "-T", "cs_6_5", "-E", entry, "-I", ".", *macros.split()]
            if not (ratios := compare(kiln, folder, folder, words)):
                print(NO_DRIVER)
                return
            print_means(f"{source.stem} {entry} {macros}", [ratios])
            own.append(ratios)
        print_means("geometric mean", own)
        report_engines(kiln, folder)
