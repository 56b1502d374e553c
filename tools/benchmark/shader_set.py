"""Times `kiln build -j2` beside dxc under Ninja with two jobs, on permutations that all differ."""
from __future__ import annotations

import itertools
import os
import re
import shutil
import tempfile
from pathlib import Path

from .processes import measure

SOURCES = Path(__file__).parent / "kernels"
MACROS = {"MODEL": range(5), "TAPS": range(1, 6), "FOG": range(4)}
SHADERS = 10  # of 100 permutations each


def write_set(folder: Path, shaders: int) -> None:
    folder.mkdir()
    shutil.copy(SOURCES / "lighting.hlsli", folder)
    manifest, graph = [], ["rule dxc\n  command = dxc -T cs_6_5 -I . $flags $in -Fo $out"]
    for shader in range(shaders):
        (folder / f"s{shader}").mkdir()
        shutil.copy(SOURCES / "shade.hlsl", folder / f"s{shader}")
        (folder / f"s{shader}" / "own.hlsli").write_text(f"#define AMBIENT 0.{shader + 1:04}\n")
        choices = " ".join(f"-D {name}={{{','.join(map(str, values))}}}" for name, values in MACROS.items())
        manifest.append(f"s{shader}/shade.hlsl -T cs -I . {choices}")
        for values, flag in itertools.product(itertools.product(*MACROS.values()), ["", "-spirv"]):
            defines = " ".join(f"-D {name}={value}" for name, value in zip(MACROS, values))
            graph.append(f"build dxc/{len(graph)}: dxc s{shader}/shade.hlsl\n  flags = {flag} {defines}")
    (folder / "shaders.cfg").write_text("\n".join(manifest) + "\n")
    (folder / "build.ninja").write_text("\n".join(graph) + "\n")


def report(kiln: str) -> None:
    build = [
        os.path.abspath(shutil.which(kiln) or kiln),
        "build",
        "shaders.cfg",
        "-t",
        "dxil,spirv",
        "-o",
        "out",
        "-j2",
    ]
    with tempfile.TemporaryDirectory() as scratch:
        small, large = Path(scratch) / "small", Path(scratch) / "large"
        write_set(small, SHADERS)
        write_set(large, 10 * SHADERS)
        cold, unchanged = measure(build, small), measure(build, small)
        (small / "s0" / "own.hlsli").write_text("#define AMBIENT 0.5\n")
        rebuilt = re.findall(r"(\d+) outputs.* (\d+) compiled", measure(build, small).printed)[0]
        peer, tenfold = measure(["ninja", "-j2"], small), measure(build, large)
    print(
        f"1,000 permutations to DXIL and SPIR-V: {cold.seconds:.2f} s, dxc {peer.seconds:.1f} s, "
        f"{peer.seconds / cold.seconds:.1f} times as fast"
    )
    print(f"With nothing changed: {unchanged.seconds * 1e3:.0f} ms, {unchanged.seconds / cold.seconds:.1%} of that")
    print(f"After a change to the header of one shader in {SHADERS}: {rebuilt[1]} of {rebuilt[0]} outputs compiled")
    print(
        f"Peak memory: {cold.kilobytes / 1024:.1f} MB, and {tenfold.kilobytes / 1024:.1f} MB for 10,000 permutations, "
        f"{tenfold.kilobytes / cold.kilobytes:.2f} times as much"
    )
