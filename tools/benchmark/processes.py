"""Measures whole processes."""
from __future__ import annotations

import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Run:
    seconds: float
    kilobytes: int  # of the largest process
    printed: str


def measure(command: list[str], folder: Path) -> Run:
    """A small program starts the command, because a process inherits its parent's peak of memory."""
    start = time.perf_counter()
    done = subprocess.run(["time", "-f", "%M", *command], cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(done.stdout[-1000:] + done.stderr[-1000:])
    return Run(time.perf_counter() - start, int(done.stderr.split()[-1]), done.stdout)


def total_time(commands: list[list[str]], folder: Path) -> float:
    start = time.perf_counter()
    for command in commands:
        subprocess.run(command, cwd=folder, check=True)
    return time.perf_counter() - start


def best_times(commands: list[list[str]], folder: Path, rounds: int) -> list[float]:
    """The commands take turns, so that a busy moment hurts them alike."""
    best = [float("inf")] * len(commands)
    for _ in range(rounds):
        for index, command in enumerate(commands):
            best[index] = min(best[index], total_time([command], folder))
    return best
