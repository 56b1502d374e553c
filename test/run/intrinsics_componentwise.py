"""The intrinsics that work on each component, at every width, beside libm and Python's integers.

    intrinsics_componentwise.py SCRATCH WAY

Each row runs on ordinary and edge values: read from a buffer, as the components of a matrix, and as constants.
"""
import ctypes
import itertools
import math
import struct
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from ways import DEVICE_OPTIONS

INF, NAN, SLOT = math.inf, math.nan, 8
CODES = {
    "half": "e", "float": "f", "double": "d", "int16_t": "h", "uint16_t": "H",
    "int": "i", "uint": "I", "int64_t": "q", "uint64_t": "Q",
}  # fmt: skip
TOLERANCES = {"half": 2e-2, "float": 1e-3, "double": 1e-12}  # Direct3D allows sines an error of 0.0008
libm = ctypes.CDLL("libm.so.6")


def c(name):
    function = getattr(libm, name)
    function.restype = ctypes.c_double
    return lambda *operands: function(*map(ctypes.c_double, operands))


fmin, fmax, floor, trunc, exp2 = map(c, ["fmin", "fmax", "floor", "trunc", "exp2"])


def width(kind):
    return 8 * struct.calcsize(CODES[kind])


def encode(kind, value):
    if kind not in TOLERANCES:
        return (int(value) & (1 << width(kind)) - 1).to_bytes(SLOT, "little")
    try:
        return struct.pack(CODES[kind], value).ljust(SLOT, b"\0")
    except OverflowError:
        return encode(kind, math.copysign(INF, value))


def decode(kind, data):
    return struct.unpack_from(CODES[kind], data)[0]


def divide(x, y):
    return x / y if y else x * math.copysign(INF, y)


def saturate(x):
    return fmin(fmax(x, 0), 1)


def smoothstep(low, high, x):
    t = saturate(divide(x - low, high - low))
    return t * t * (3 - 2 * t)


@dataclass
class Row:
    call: str  # of x, y and z. It may assign to `extra` too, which has their type
    reference: object
    cases: list
    is_exact: bool = True
    result: str = ""  # if it is not the operands' type


@dataclass
class Slot:
    row: Row
    form: str
    operands: tuple
    kind: str

    @property
    def expected(self):
        return decode(self.kind, encode(self.kind, self.row.reference(*self.operands)))

    def holds(self, actual):
        if self.row.is_exact or not math.isfinite(self.expected):
            return actual == self.expected or (math.isnan(actual) and math.isnan(self.expected))
        return abs(actual - self.expected) <= TOLERANCES[self.kind] * max(1, abs(self.expected))

    def is_promised(self, way, is_strict):
        numbers = [*self.operands, self.expected]
        if way == "opencl" and self.form == "constants":
            # PoCL 7 folds its own library's functions of NaN, and the magnitude of the least integer, to 0.
            return not any(math.isnan(x) or x in (-(1 << 31), -(1 << 63)) for x in numbers)
        # Only -Gis and precise make a Vulkan driver keep NaN and infinity.
        return way != "vulkan" or is_strict or all(map(math.isfinite, numbers))


def float_rows(kind):
    least = 2.0**-14 if kind == "half" else 2.0**-126
    specials = [0.0, -0.0, INF, -INF, NAN]
    every = [1, -1, 0.5, -0.5, 1.5, 2.5, -2.5, 0.375, -7.75, 1000, *specials]
    pairs = [(1, 2), (-3, -4), (2.5, 2.5), (INF, 1), (-1, -INF), (NAN, 2), (-2, NAN)]
    rows = [
        Row("abs(x)", abs, every),
        Row("saturate(x)", saturate, every),
        Row("sign(x)", lambda x: (x > 0) - (x < 0), every, result="int"),
        Row("min(x, y)", fmin, pairs),
        Row("max(x, y)", fmax, pairs),
        Row("clamp(x, y, z)", lambda x, y, z: fmin(fmax(x, y), z), [(x, -1, 2) for x in every] + [(0, 3, 1)]),
        Row("mad(x, y, z)", lambda x, y, z: x * y + z, [(2, 3, 4), (-0.5, 8, 4), (INF, 0, 1), (1, 1, -INF)]),
        Row("rcp(x)", lambda x: divide(1, x), every, False),
    ]
    if kind == "double":
        return [*rows, Row("fma(x, y, z)", c("fma"), [(2, 3, 4), (-1, 0.5, 0.25), (INF, 0, 1), (1, 1, NAN)])]
    turns, units = [0.0, 0.5, -1, 1.25, 3, -6, INF, NAN], [0.0, 1, -1, 0.5, -0.25, 2, NAN]
    growing, positive = [0.0, 1, -1, 2.5, -4, 200, -200, *specials], [1, 2, 0.25, 10, 1000, -1, *specials]
    approximate = {
        **dict.fromkeys(["sin", "cos", "tan"], turns),
        **dict.fromkeys(["asin", "acos"], units),
        **dict.fromkeys(["atan", "exp", "exp2", "sinh", "cosh", "tanh"], growing),
        **dict.fromkeys(["log", "log2", "log10", "sqrt"], positive),
    }
    finite = [x for x in every if math.isfinite(x)]
    return [
        *rows,
        *(Row(f"{name}(x)", c(name), cases, False) for name, cases in approximate.items()),
        *(Row(f"{name}(x)", c(name), every) for name in ["floor", "ceil", "trunc"]),
        Row("round(x)", c("rint"), every),
        Row("frac(x)", lambda x: x - floor(x), every),
        Row("rsqrt(x)", lambda x: divide(1, c("sqrt")(x)), positive, False),
        Row("degrees(x)", math.degrees, every, False),
        Row("radians(x)", math.radians, every, False),
        Row("isnan(x)", math.isnan, every, result="uint"),
        Row("isinf(x)", math.isinf, every, result="uint"),
        Row("isfinite(x)", math.isfinite, every, result="uint"),
        Row("isnormal(x)", lambda x: least <= abs(x) < INF, [*every, least, least / 2], result="uint"),
        Row("step(x, y)", lambda x, y: 0 if y < x else 1, pairs),
        Row("fmod(x, y)", c("fmod"), [(7, 2), (-7, 2), (7, -2), (5.5, 0.25), (0, 3), (1, 0), (INF, 2), (NAN, 1)]),
        Row("atan2(x, y)", math.atan2, [*itertools.product([1, -2], [3, -1, 0]), (0, 1), (0, -1), (NAN, 1)], False),
        Row("pow(x, y)", c("pow"), [(2, 3), (9, 0.5), (0.5, -1), (0, 3), (0, -1), (7, 0), (-2, 0.5), (INF, 1)], False),
        Row("ldexp(x, y)", lambda x, y: x * exp2(y), [(3, 2), (-1, -3), (0, 5), (1, 0.5), (1, 200), (NAN, 1)], False),
        Row("lerp(x, y, z)", lambda x, y, z: x + z * (y - x), [(2, 10, t) for t in [0, 1, 0.25, -1, 2, NAN]]),
        Row("smoothstep(x, y, z)", smoothstep, [(1, 5, x) for x in [0, 1, 2, 3, 5, 9, INF, -INF]], False),
        Row("modf(x, extra)", lambda x: x - trunc(x), finite),
        Row("(modf(x, extra), extra)", trunc, every),
        Row("(sincos(x, x, extra), x)", c("sin"), turns, False),
        Row("(sincos(x, x, extra), extra)", c("cos"), turns, False),
        Row("frexp(x, extra)", lambda x: math.frexp(x)[0], finite),
        Row("(frexp(x, extra), extra)", lambda x: math.frexp(x)[1], finite),
    ]


def integer_rows(kind):
    bits, is_signed = width(kind), kind[0] == "i"
    top, mask = 1 << bits - 1, (1 << bits) - 1
    every = [decode(kind, encode(kind, x)) for x in [0, 1, -1, 2, 0x50, -0x50, top, top - 1, top >> 1 | 8]]
    pairs = list(zip(every, every[2:] + every[:2]))
    triples = list(zip(every, every[1:] + every[:1], every[4:] + every[:4]))
    return [
        Row("abs(x)", abs, every),
        Row("sign(x)", lambda x: (x > 0) - (x < 0), every, result="int"),
        Row("min(x, y)", min, pairs),
        Row("max(x, y)", max, pairs),
        Row("clamp(x, y, z)", lambda x, y, z: min(max(x, y), z), triples),
        Row("mad(x, y, z)", lambda x, y, z: x * y + z, triples),
        Row("countbits(x)", lambda x: bin(x & mask).count("1"), every, result="uint"),
        Row("reversebits(x)", lambda x: int(f"{x & mask:0{bits}b}"[::-1], 2), every),
        Row("firstbitlow(x)", lambda x: (x & -x).bit_length() - 1, every, result="uint"),
        Row("firstbithigh(x)", lambda x: (~x if is_signed and x < 0 else x).bit_length() - 1, every, result="uint"),
    ]


def constant(kind, value):
    bits = int.from_bytes(encode(kind, value), "little")
    if kind not in TOLERANCES:
        return f"({kind}){bits:#x}ull"
    if math.isfinite(value):
        return f"({kind}){float(value)!r}L" if kind == "double" else f"({kind}){float(value)!r}"
    return f"({kind})asfloat({int.from_bytes(encode('float', value), 'little'):#x}u)"


def program(kind):
    """The shader's text, its input, and what each slot of its output is."""
    lines, data, slots = [], b"", []
    for row in float_rows(kind) if kind in TOLERANCES else integer_rows(kind):
        cases = [case if isinstance(case, tuple) else (case,) for case in row.cases]
        names, result, first = "xyz"[: len(cases[0])], row.result or kind, len(data)
        data += b"".join(encode(kind, operand) for case in cases for operand in case)

        def load(case, i):
            return f"In.Load<{kind}>({first + SLOT * i} + {case} * {SLOT * len(names)})"

        def store(offset, value):
            return f"Out.Store<{result}>({SLOT * len(slots)} + {SLOT} * {offset}, {value});"

        def declare(type, operand):
            return f"{type} extra, " + ", ".join(f"{name} = {operand(i)}" for i, name in enumerate(names)) + ";"

        def expect(form, some):
            slots.extend(Slot(row, form, case, result) for case in some)

        lines.append(f"[loop] for (uint i = 0; i < {len(cases)}; i++) {{")
        lines += [declare(kind, lambda i: load("i", i)), store("i", row.call), "}"]
        expect("scalars", cases)
        lines += ["{", declare(f"{kind}2x2", lambda i: "{" + ", ".join(load(case, i) for case in range(4)) + "}")]
        lines += [f"{result}2x2 all = {row.call};", *(store(i, f"all[{i // 2}][{i % 2}]") for i in range(4)), "}"]
        expect("matrices", cases[:4])
        for case in cases:
            lines += ["{", declare(f"{kind}", lambda i: constant(kind, case[i])), store(0, row.call), "}"]
            expect("constants", [case])
    head = "ByteAddressBuffer In : register(t0);\nRWByteAddressBuffer Out : register(u1);\n"
    return head + "[numthreads(1, 1, 1)] void main() {\n" + "\n".join(lines) + "\n}\n", data, slots


def check(kind, level, scratch, way):
    text, data, slots = program(kind)
    source, given, saved = (scratch / f"{kind}{suffix}" for suffix in [".hlsl", ".in.bin", ".out.bin"])
    source.write_text(text)
    given.write_bytes(data)
    options = [source, "-w", "-T", "cs_6_2", *["-enable-16bit-types"] * (width(kind) == 16), *level]
    if way == "dxv":
        subprocess.run(["kiln", "compile", *options, "-t", "dxil", "-o", saved], check=True)
        return subprocess.run(["dxv", saved]).returncode == 0
    data_options = ["--arg", f"In={given}", "--arg", f"Out=zeros:{2 * len(slots)}", "--save", f"Out={saved}"]
    subprocess.run(["kiln", "run", *options, *DEVICE_OPTIONS[way], "--global", "1", *data_options], check=True)
    output = saved.read_bytes()
    wrong = [
        f"{kind} {' '.join(level)}: {slot.row.call} of {slot.form} {slot.operands} gives {actual}, not {slot.expected}"
        for i, slot in enumerate(slots)
        if slot.is_promised(way, "-Gis" in level) and not slot.holds(actual := decode(slot.kind, output[SLOT * i :]))
    ]
    print(*wrong, sep="\n", end="\n" * bool(wrong))
    return not wrong


if __name__ == "__main__":
    scratch, way = Path(sys.argv[1]), sys.argv[2]
    scratch.mkdir(exist_ok=True)
    kinds = [kind for kind in CODES if (kind, way) != ("half", "opencl")]  # PoCL has no halves
    runs = [(kind, [level]) for kind in kinds for level in ["-O0", "-O3"]]
    runs += [(kind, [*level, "-Gis"]) for kind, level in runs if kind in TOLERANCES]
    sys.exit(not all([check(kind, level, scratch, way) for kind, level in runs]))
