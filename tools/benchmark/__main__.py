"""Runs Kiln beside its peers and prints ratios. From the project's root:

    python3 -m tools.benchmark [compilers] [scaling] [build] [farm] [cpu]

It needs GNU time, and on PATH dxc (compilers, build) and Kiln's Clang; `farm` needs distcc, and `cpu` PoCL.
"""
from __future__ import annotations

import argparse
import os

from . import compilers, cpu_kernels, farm, scaling, shader_set

PARTS = {
    "compilers": compilers.report,
    "scaling": scaling.report,
    "build": shader_set.report,
    "farm": farm.report,
    "cpu": cpu_kernels.report,
}

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("parts", nargs="*", help="by default, all")
parser.add_argument("--kiln", default="build/bin/kiln")
options = parser.parse_args()
if not PARTS.keys() >= set(options.parts):
    parser.error(f"the parts are: {', '.join(PARTS)}")
for part in options.parts or PARTS:
    print(f"\n{part}")
    PARTS[part](os.path.abspath(options.kiln))
