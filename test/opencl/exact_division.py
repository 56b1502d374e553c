"""Checks -cl-fp32-correctly-rounded-divide-sqrt bit by bit. Rounding a double's quotient or root again is exact.

    exact_division.py FOLDER OPTION...      the options choose the device
"""
import itertools
import math
import random
import struct
import subprocess
import sys
from pathlib import Path

KERNEL = """
kernel void exact(global const float2 *in, global float4 *out) {
    float2 x = in[get_global_id(0)];
    out[get_global_id(0)] = (float4)(x / x.yx, sqrt(x));
}
"""
EDGES = [0, 1, 2, 3, 0x7FFFFF, 0x800000, 0x800001, 0x3F7FFFFF, 0x3F800000, 0x3F800001, 0x40000000, 0x40400000]
EDGES += [0x4B800000, 0x7F7FFFFF, 0x7F800000, 0x7FC00000]


def number(bits):
    return struct.unpack("f", struct.pack("I", bits))[0]


def rounded(value):
    """The bits of the nearest float, or None for any NaN."""
    if math.isnan(value):
        return None
    overflows = abs(value) >= 2.0**128 - 2.0**103
    return struct.unpack("I", struct.pack("f", math.copysign(math.inf, value) if overflows else value))[0]


def divide(a, b):
    return a / b if b else a * math.copysign(math.inf, b)


def root(a):
    return math.sqrt(a) if a >= 0 else math.nan


folder, *options = Path(sys.argv[1]), *sys.argv[2:]
folder.mkdir(parents=True, exist_ok=True)
random.seed(1)
pairs = list(itertools.product(EDGES + [bits | 1 << 31 for bits in EDGES], repeat=2))
pairs += [(random.getrandbits(32), random.getrandbits(32)) for _ in range(20480)]
pairs += [(random.getrandbits(25), random.randrange(120, 155) << 23 | random.getrandbits(2) << 21) for _ in range(4096)]
(folder / "exact.cl").write_text(KERNEL)
(folder / "in.bin").write_bytes(b"".join(struct.pack("II", *pair) for pair in pairs))
subprocess.run(
    ["kiln", "run", "exact.cl", "-cl-fp32-correctly-rounded-divide-sqrt", *options, "--global", str(len(pairs))]
    + ["--arg", "in=in.bin", "--arg", f"out=zeros:{len(pairs)}", "--save", "out=out.bin"],
    cwd=folder,
    check=True,
)
for pair, found in zip(pairs, struct.iter_unpack("4I", (folder / "out.bin").read_bytes()), strict=True):
    a, b = map(number, pair)
    expected = [rounded(value) for value in (divide(a, b), divide(b, a), root(a), root(b))]
    assert [rounded(number(bits)) for bits in found] == expected, f"{a.hex()} and {b.hex()}: {found}, not {expected}"
