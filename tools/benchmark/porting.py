"""Sets six OpenCL C kernels beside dxc's code for the same six in HLSL, by what Mesa's AMD driver makes of each."""
from __future__ import annotations

import shutil
import subprocess
import tempfile
from pathlib import Path

from .compilers import SOURCES
from .driver import FIGURES, NO_DRIVER, build_host, compile_in_driver

KERNELS = ["saxpy", "product", "reduction", "histogram", "filter", "halves"]
# The last lets arithmetic be as loose as it is in HLSL.
PORTING = ["--push-constants", "--hardware-samplers", "-cl-unsafe-math-optimizations"]


def report(kiln: str) -> None:
    if not shutil.which("dxc"):
        print("dxc is not on PATH: skipped")
        return
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        build_host(folder)
        reflecting = [kiln, "compile", "-o", "ours", "--reflect", "reflection.json"]
        print(f"{'kernel':12}", *(f"{figure:>20}" for figure in FIGURES))
        for kernel in KERNELS:
            ported = [str(SOURCES / "ported.cl"), "-spirv", "-E", kernel, *PORTING]
            subprocess.run([*reflecting, *ported], cwd=folder, check=True)
            if not (ours := compile_in_driver(folder, "ours", kernel)):
                print(NO_DRIVER)
                return
            written = [str(SOURCES / "ported.hlsl"), "-spirv", "-E", kernel, "-T", "cs_6_2", "-enable-16bit-types"]
            subprocess.run([*reflecting, *written], cwd=folder, check=True)
            subprocess.run(["dxc", *written, "-Fo", "peer"], cwd=folder, check=True)
            peer = compile_in_driver(folder, "peer", kernel)
            cells = (f"{ours[figure]} / {peer[figure]} = {ours[figure] / peer[figure]:.2f}" for figure in FIGURES)
            print(f"{kernel:12}", *(f"{cell:>20}" for cell in cells), flush=True)
