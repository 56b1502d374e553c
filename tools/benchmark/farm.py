"""Measures what each job of `kiln build --distcc` costs the process that hands the jobs out."""
from __future__ import annotations

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from .shader_set import write_set

SHADERS = 1000  # of 100 permutations each
JOBS = 100 * SHADERS
USER_TIME_FIELD = 11  # of /proc/PID/stat, after the name; the system's time follows


def report(kiln: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "set"
        write_set(folder, SHADERS)
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        command = [kiln, "build", "shaders.cfg", "-t", "dxil", "-o", "out", "--distcc", "localhost/2"]
        with open(folder / "printed", "w") as printed:
            build = subprocess.Popen(command, cwd=folder, stdout=printed, env={**os.environ, "DISTCC_DIR": scratch})
        os.waitid(os.P_PID, build.pid, os.WEXITED | os.WNOWAIT)  # its own time is known only until it is reaped
        fields = Path(f"/proc/{build.pid}/stat").read_text().rpartition(")")[2].split()
        own = sum(map(int, fields[USER_TIME_FIELD : USER_TIME_FIELD + 2])) / os.sysconf("SC_CLK_TCK")
        if build.wait() or f"distcc compiled {JOBS} of" not in (folder / "printed").read_text():
            sys.exit("distcc did not compile every job")
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
    workers = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime - own
    print(
        f"{JOBS:,} permutations through distcc: each costs the coordinator {own / JOBS * 1e6:.0f} microseconds "
        f"and a worker {workers / JOBS * 1e6:.0f}, {workers / own:.0f} times as much"
    )
