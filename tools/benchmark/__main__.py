"""Runs Kiln beside its peers and prints ratios. From the project's root:

    python3 -m tools.benchmark [compilers] [engines] [scaling] [build] [farm] [cpu] [check] [driver] [porting]

It needs GNU time, and on PATH dxc (compilers, engines, build, driver, porting) and Kiln's Clang; `farm` needs distcc, `cpu` PoCL,
`check` Oclgrind, and `driver` and `porting` a C compiler and Mesa's RADV, selected with VK_ICD_FILENAMES.
"""
from __future__ import annotations

import argparse
import os

from . import checker, compilers, cpu_kernels, driver, engines, farm, porting, scaling, shader_set

PARTS = {
    "compilers": compilers.report,
    "engines": engines.report,
    "scaling": scaling.report,
    "build": shader_set.report,
    "farm": farm.report,
    "cpu": cpu_kernels.report,
    "check": checker.report,
    "driver": driver.report,
    "porting": porting.report,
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
