"""Compiles public engines' shaders with their own flags beside dxc: a process for each, then `kiln build`.

A list's first line names a repository and its commit, to be checked out under $CORPORA. Each other line has,
between tabs, a path, its flags, and those that only Vulkan takes.
"""
from __future__ import annotations

import os
import shlex
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from .compilers import instructions

LISTS = Path(__file__).parent / "engine_lists"
JOBS, BUILD_ROUNDS = 2, 3


@dataclass(frozen=True)
class Shader:
    seconds: float
    peer_seconds: float
    size: float  # Kiln's instructions over dxc's


def read_lists(target: str) -> Iterator[tuple[str, Path, list[list[str]]]]:
    """Gives the name, the folder and the command lines of each engine that is checked out."""
    columns = 3 if target == "spirv" else 2
    for path in sorted(LISTS.glob("*.tsv")):
        head, *lines = path.read_text().splitlines()
        _, repository, commit = head.split()
        checkout = Path(os.environ.get("CORPORA", ".")).resolve() / Path(repository).name
        if checkout.is_dir():
            yield path.stem, checkout, [shlex.split(" ".join(line.split("\t")[:columns])) for line in lines]
        else:
            print(f"{path.stem}: skipped, since {checkout} lacks {repository} at {commit}")


def run_quietly(command: list[str], folder: Path) -> float:
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, capture_output=True, check=True)
    return time.perf_counter() - start


def compare_shader(kiln: str, tree: Path, target: str, words: list[str], stem: Path) -> Shader:
    ours, peer = stem.with_suffix(".ours"), stem.with_suffix(".peer")
    seconds = run_quietly([kiln, "compile", "-t", target, *words, "-o", str(ours)], tree)
    peer_seconds = run_quietly(["dxc", *(["-spirv"] if target == "spirv" else []), *words, "-Fo", str(peer)], tree)
    return Shader(seconds, peer_seconds, instructions(kiln, ours) / instructions(kiln, peer))


def measure_engine(kiln: str, checkout: Path, target: str, rows: list[list[str]]) -> tuple[list[Shader], float]:
    """Gives each shader's figures, and the seconds of a build of all."""
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        tree = scratch / "tree"  # a manifest's paths start at its folder
        tree.mkdir()
        for entry in checkout.iterdir():
            (tree / entry.name).symlink_to(entry)
        with ThreadPoolExecutor(JOBS) as pool:
            shaders = list(
                pool.map(lambda n: compare_shader(kiln, tree, target, rows[n], scratch / str(n)), range(len(rows)))
            )
        lines = [" ".join(f'"{word}"' if " " in word else word for word in words) for words in rows]
        (tree / "set.cfg").write_text("".join(f"{line} -s _{n}\n" for n, line in enumerate(lines)))
        build = [kiln, "build", "set.cfg", "-t", target, f"-j{JOBS}", "-o"]
        return shaders, min(run_quietly([*build, str(scratch / f"out{n}")], tree) for n in range(BUILD_ROUNDS))


def print_row(name: str, target: str, shaders: list[Shader], build_seconds: float) -> None:
    peer = sum(shader.peer_seconds for shader in shaders)
    total = peer / sum(shader.seconds for shader in shaders)
    mean = statistics.geometric_mean(shader.peer_seconds / shader.seconds for shader in shaders)
    size = statistics.geometric_mean(shader.size for shader in shaders)
    build = peer / JOBS / build_seconds
    print(f"{name:16} {target:6} {len(shaders):7} {total:7.1f}x {mean:7.1f}x {build:7.1f}x {size:12.2f}", flush=True)


def report(kiln: str) -> None:
    if not shutil.which("dxc"):
        print("dxc is not on PATH: skipped")
        return
    print(f"{'engine':16} {'target':6} shaders {'total':>8} {'mean':>8} {'build':>8} instructions")
    for target in ("dxil", "spirv"):
        every: list[Shader] = []
        build_seconds = 0.0
        for name, checkout, rows in read_lists(target):
            shaders, seconds = measure_engine(kiln, checkout, target, rows)
            print_row(name, target, shaders, seconds)
            every += shaders
            build_seconds += seconds
        if every:
            print_row("all", target, every, build_seconds)
