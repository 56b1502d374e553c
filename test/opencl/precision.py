"""Measures the error of OpenCL C's mathematical functions against libm's long double ones.

    precision.py FOLDER DEVICE float|double [SAMPLES]

The limits, in units in the last place, are the OpenCL specification's. DEVICE may also be `dxil`: the
CPU, by way of DXIL. Floats that are subnormal are left out, since devices may flush them.
"""
import ctypes
import math
import random
import struct
import subprocess
import sys
from pathlib import Path

folder, device, scalar = Path(sys.argv[1]), *sys.argv[2:4]
SAMPLES = int(sys.argv[4]) if len(sys.argv) > 4 else 512
CODE, DIGITS, LEAST, MOST = ("f", 24, -126, 127) if scalar == "float" else ("d", 53, -1022, 1023)
UNARY = {
    "acos": 4,
    "acosh": 4,
    "asin": 4,
    "asinh": 4,
    "atan": 5,
    "atanh": 5,
    "cbrt": 2,
    "ceil": 0,
    "cos": 4,
    "cosh": 4,
    "erf": 16,
    "erfc": 16,
    "exp": 3,
    "exp2": 3,
    "exp10": 3,
    "expm1": 3,
    "floor": 0,
    "log": 3,
    "log2": 3,
    "log10": 3,
    "log1p": 2,
    "logb": 0,
    "rint": 0,
    "round": 0,
    "sin": 4,
    "sinh": 4,
    "sqrt": 3 if scalar == "float" else 0,
    "tan": 5,
    "tanh": 5,
    "tgamma": 16,
    "trunc": 0,
}
BINARY = {"atan2": 6, "copysign": 0, "fdim": 0, "fmax": 0, "fmin": 0, "fmod": 0, "hypot": 4, "pow": 16, "remainder": 0}
FUNCTIONS = [
    (name, limit, arity) for arity, table in enumerate([UNARY, BINARY, {"fma": 0}], 1) for name, limit in table.items()
]
SPECIAL = [0.0, -0.0, 1.0, -1.0, math.inf, -math.inf, math.nan, 0.5, 2.0]
libm = ctypes.CDLL("libm.so.6")


def rounded(value):
    return ctypes.c_float(value).value if scalar == "float" else value


def sample(generator):
    if generator.random() < 0.1:
        return generator.choice(SPECIAL)
    exponent = generator.choice(
        [generator.randint(-3, 0), generator.randint(-3, 6), generator.randint(LEAST, MOST - 1)]
    )
    return rounded(generator.choice([-1, 1]) * math.ldexp(1 + generator.random(), exponent))


def error(name, actual, arguments):
    function = getattr(libm, name + "l")
    function.restype, function.argtypes = ctypes.c_longdouble, [ctypes.c_longdouble] * len(arguments)
    if name == "fma" and scalar == "double":  # by way of long double it would round twice
        function = ctypes.CFUNCTYPE(*[ctypes.c_double] * 4)(("fma", libm))
    exact = function(*arguments)
    if scalar == "float" and 0 < abs(exact) < 2.0**LEAST and actual == 0:
        return 0
    if not math.isfinite(rounded(exact)) or not math.isfinite(actual):
        return 0 if str(rounded(exact)) == str(actual) else math.inf
    unit = math.ldexp(1, max(math.frexp(exact)[1] - 1 if exact else LEAST, LEAST) - DIGITS + 1)
    return abs(actual - exact) / unit


folder.mkdir(parents=True, exist_ok=True)
generator = random.Random(1)
inputs = [[sample(generator) for _ in range(3)] for _ in range(SAMPLES)]
(folder / "in.bin").write_bytes(struct.pack(f"<{3 * SAMPLES}{CODE}", *(value for row in inputs for value in row)))
calls = "".join(f"*out++ = {name}({', '.join(f'in[{i}]' for i in range(arity))});\n" for name, _, arity in FUNCTIONS)
(folder / "precision.cl").write_text(
    f"kernel void test(global const {scalar} *in, global {scalar} *out) {{\n"
    f"in += 3 * get_global_id(0);\nout += {len(FUNCTIONS)} * get_global_id(0);\n{calls}}}\n"
)
subprocess.run(
    [
        "kiln",
        "run",
        "precision.cl",
        *(["--through", "dxil"] if device == "dxil" else ["--on", device]),
        "--global",
        str(SAMPLES),
        "--local",
        "16",
        "--arg",
        "in=in.bin",
        "--arg",
        f"out=zeros:{SAMPLES * len(FUNCTIONS)}",
        "--save",
        "out=out.bin",
    ],
    cwd=folder,
    check=True,
)
results = struct.unpack(f"<{SAMPLES * len(FUNCTIONS)}{CODE}", (folder / "out.bin").read_bytes())
failures = 0
for column, (name, limit, arity) in enumerate(FUNCTIONS):
    worst, arguments, actual = max(
        (
            (error(name, actual, row[:arity]), row[:arity], actual)
            for actual, row in zip(results[column :: len(FUNCTIONS)], inputs)
        ),
        key=lambda found: found[0],
    )
    if worst > max(limit, 0.5):
        failures += 1
        print(f"{name}{tuple(arguments)} gives {actual}: {worst:.3g} units off, and {limit} are allowed")
print(f"{len(FUNCTIONS)} functions, {failures} beyond their limits")
sys.exit(failures > 0)
