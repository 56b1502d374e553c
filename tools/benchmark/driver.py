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

FIGURES = {"instructions": "Instructions", "registers": "VGPRs", "cycles": "Inverse Throughput"}
SHIFTS = "-fvk-t-shift 100 all -fvk-u-shift 200 all -fvk-s-shift 300 all".split()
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
}


def bindings(reflection: Path) -> list[str]:
    """Kiln's bindings are dxc's, so one layout serves both."""
    words = []
    for resource in json.loads(reflection.read_text())["resources"]:
        if "binding" in resource:
            descriptor = DESCRIPTORS[resource["kind"]][resource.get("writable", False)]
            words += [resource["set"], resource["binding"], descriptor, resource["count"]]
    return [str(word) for word in words]


def compile_in_driver(folder: Path, module: str, entry: str) -> dict[str, int]:
    """Gives nothing if the driver is not RADV."""
    command = ["./driver_statistics", module, entry, *bindings(folder / "reflection.json")]
    environment = {"RADV_FORCE_FAMILY": "navi21", **os.environ, "MESA_SHADER_CACHE_DISABLE": "true"}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)
    reported = dict(line.rsplit("=", 1) for line in done.stdout.splitlines())
    if not reported.keys() >= set(FIGURES.values()):
        print(f"{done.stderr}no figures from RADV: select it with VK_ICD_FILENAMES")
        return {}
    return {figure: int(reported[name]) for figure, name in FIGURES.items()}


def report(kiln: str) -> None:
    if not shutil.which("dxc"):
        print("dxc is not on PATH: skipped")
        return
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "own.hlsli").write_text("#define AMBIENT 0.1\n")
        host = Path(__file__).with_name("driver_statistics.c")
        subprocess.run(["cc", host, "-lvulkan", "-o", folder / host.stem], check=True)
        print(f"{'shader':40}", *(f"{figure:>13}" for figure in FIGURES))
        ratios: dict[str, list[float]] = {figure: [] for figure in FIGURES}
        for source, entry, macros in SHADERS:
            flags = [
                "-spirv",
                "-T",
                "cs_6_5",
                "-E",
                entry,
                "-I",
                ".",
                "-no-warnings",
                *SHIFTS,
                *macros.split(),
                str(source),
            ]
            ours = [kiln, "compile", *flags, "-o", "ours", "--reflect", "reflection.json", "--keep-unused"]
            subprocess.run(ours, cwd=folder, check=True)
            subprocess.run(["dxc", *flags, "-Fo", "peer"], cwd=folder, check=True)
            our_figures = compile_in_driver(folder, "ours", entry)
            if not our_figures or not (peer_figures := compile_in_driver(folder, "peer", entry)):
                return
            for figure in FIGURES:
                ratios[figure].append(our_figures[figure] / peer_figures[figure])
            label = f"{source.stem} {entry} {macros}"
            print(f"{label:40}", *(f"{ratios[figure][-1]:13.2f}" for figure in FIGURES), flush=True)
        print(f"{'geometric mean':40}", *(f"{statistics.geometric_mean(ratios[figure]):13.2f}" for figure in FIGURES))
