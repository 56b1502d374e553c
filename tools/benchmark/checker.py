"""Times `kiln run --check` beside Oclgrind, on the CPU benchmark's kernels with one fault planted in each.

Both must name the fault. Times are of whole processes, and Oclgrind may use every core.
"""
from __future__ import annotations

import array
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from .cpu_kernels import SOURCE, Kernel


@dataclass(frozen=True)
class Fault:
    kernel: Kernel
    right: str
    wrong: str
    kiln_says: str
    oclgrind_says: str


# Not `bodies`, whose float2 Oclgrind 21.10 takes for uninitialized in every work-item.
FAULTS = [
    Fault(Kernel("stencil", 512, (64, 4)), "y < n - 1", "y < n", "out of bounds", "Invalid read"),
    Fault(Kernel("product", 96, (16, 16)), "k < n; k++", "k <= n; k++", "out of bounds", "Invalid read"),
    Fault(Kernel("options", 1 << 17, (256,)), "out[id] = price", "out[id ? id : 1] = price", "data race", "data race"),
    Fault(Kernel("reduction", 1 << 16, (256,)), "sums[item] = id", "if (id) sums[item] = id", "is written", "Uninit"),
    Fault(Kernel("tiled_product", 96, (16, 16)), "tile_a[row][k]", "tile_a[row][k + 1]", "out of bounds", "exceeds"),
]


def time_of(command: list[str], expected: str) -> float:
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    seconds = time.perf_counter() - start
    if expected not in done.stderr:
        sys.exit(f"{command[0]} does not say '{expected}':\n{done.stderr[:1000]}")
    return seconds


def time_kiln(kiln: str, fault: Fault, source: Path) -> float:
    kernel, numbers = fault.kernel, source.with_name("numbers.bin")
    numbers.write_bytes(array.array("f", range(kernel.items)).tobytes())
    command = [kiln, "run", str(source), "-E", kernel.name, "--check", "--local", ",".join(map(str, kernel.local))]
    command += ["--global", ",".join(str(kernel.size) for _ in kernel.local), "--arg", f"n={kernel.size}"]
    command += ["--arg", f"a={numbers}", "--arg", f"b={numbers}", "--arg", f"out=zeros:{kernel.items}"]
    return time_of(command, fault.kiln_says)


def time_oclgrind(fault: Fault, source: Path) -> float:
    kernel, simulation = fault.kernel, source.with_suffix(".sim")
    ones = [1] * (3 - len(kernel.local))
    numbers = f"<size={4 * kernel.items} float range=0:1:{kernel.items - 1}>"
    lines = [
        str(source),
        kernel.name,
        " ".join(map(str, [*(kernel.size for _ in kernel.local), *ones])),
        " ".join(map(str, [*kernel.local, *ones])),
        numbers,
        numbers,
        f"<size={4 * kernel.items} float fill=0>",
        f"<size=4 int fill={kernel.size}>",
    ]
    simulation.write_text("\n".join(lines) + "\n")
    command = ["oclgrind-kernel", "--data-races", "--uninitialized", str(simulation)]
    return time_of(command, fault.oclgrind_says)


def report(kiln: str) -> None:
    print(f"{'kernel':15}{'Kiln ms':>9}{'Oclgrind ms':>13}{'speed':>8}")
    ratios = []
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch) / "faulty.cl"
        for fault in FAULTS:
            source.write_text(SOURCE.read_text().replace(fault.right, fault.wrong))
            ours, theirs = time_kiln(kiln, fault, source), time_oclgrind(fault, source)
            ratios.append(theirs / ours)
            print(f"{fault.kernel.name:15}{ours * 1e3:9.0f}{theirs * 1e3:13.0f}{theirs / ours:7.1f}x", flush=True)
    print(f"Speed beside Oclgrind: {statistics.geometric_mean(ratios):.1f}x (geometric mean), least {min(ratios):.1f}x")
