"""Calls every arithmetic built-in that Clang declares, and compares the results with an OpenCL driver's.

    every_builtin.py FOLDER [--on DEVICE] [--every N] [--match NAME]

OpenCL SPIR-V leaves the built-ins to the driver, so its library is independent of Kiln's.
Each overload is called as a scalar and with three components. `--on half:TARGET` only compiles the
overloads on halves, which PoCL lacks. Precision and special values are precision.py's matter.
"""
import argparse
import math
import re
import struct
import subprocess
import sys
from pathlib import Path

ITEMS, CALLS_IN_A_KERNEL = 8, 96
INTEGERS = [
    0,
    1,
    -1,
    7,
    -128,
    255,
    32767,
    -32768,
    2**31 - 1,
    -(2**31),
    2**63 - 1,
    -(2**63),
    0x123456789ABCDEF,
    -99999,
    16777217,
    40,
]
FLOATS = [0.5, -0.75, 1.5, 2.5, -3.5, 0.125, 7.25, 100.75, -41.0, 0.9375, 3.0, -0.0625, 12.5, 1.0, -1.75, 0.3125]
TYPE = r"(u?char|u?short|u?int|u?long|half|float|double)(\d*)"
IMPURE = re.compile(
    r"get_|atom|v(load|store)|async|wait|prefetch|work_group|sub_group|mem_fence|barrier|nan$|bit_|bitfield_|dot_|amd_|arm_|intel_"
)
ROUGH = re.compile(r"native_|half_|fast_")


def overloads(with_half):
    text = subprocess.run(
        [
            "clang",
            "--target=spir64",
            "-cl-std=CL2.0",
            "-cl-no-stdinc",
            "-include",
            "opencl-c.h",
            "-E",
            "-P",
            "-x",
            "cl",
            "-",
        ],
        input="",
        capture_output=True,
        text=True,
        check=True,
    ).stdout
    text = re.sub(r"__attribute__\(\(\w+\)\)|\bconst\b", "", text)
    for result, name, parameters in re.findall(r"^\s*(\w+)\s+(\w+)\(([^()]+)\);", text, re.M):
        types = [re.fullmatch(rf"\s*{TYPE}\s*(\*?)\s*(?:\b\w+)?\s*", word) for word in [result, *parameters.split(",")]]
        if IMPURE.match(name) or not all(types) or with_half != any(found[1] == "half" for found in types):
            continue
        if "_rt" in name and not {types[0][1], types[1][1]} & {"half", "float", "double"}:
            continue
        widths = {found[2] for found in types}
        if (
            widths <= {"", "3"}
            and not (name.startswith("convert_") and "3" in widths and name.count("_") == 2)
            or widths == {"2", "4"}
        ):
            yield name, [found.groups() for found in types]


def argument(name, types, index):
    scalar, width, _ = types[index]
    parts = []
    for component in range(int(width or 1)):
        value = f"{'floats' if scalar in ('half', 'float', 'double') else 'integers'}[(id * {index * 2 + 1} + {5 * component + index}) & 15]"
        if name in ("mul24", "mad24") or scalar == "int" and name in ("ldexp", "pown", "rootn"):
            value = f"(({value} & 7) + 1)"
        elif (
            name.startswith("convert_u")
            and "_sat" not in name
            and "floats" in value
            or re.search("powr|_log|_r?sqrt", name)
        ):
            value = f"fabs({value})"
        elif name in ("tanpi", "lgamma_r"):  # off the poles
            value = f"({value} + 0.015625f)"
        elif name == "mix" and index == 3:
            value = f"fabs({value}) / 128"
        elif name == "smoothstep" and index == 2:
            value = f"({value} + 200)"
        parts.append(f"({scalar})({value})")
    return f"({scalar}{width})({', '.join(parts)})"


def call(name, types):
    """The statement, and the type of each value that it writes."""
    arguments = [argument(name, types, index) for index in range(1, len(types))]
    if name == "clamp":
        arguments[1:] = [f"min({arguments[1]}, {arguments[2]})", f"max({arguments[1]}, {arguments[2]})"]
    results, before = [("result", types[0])], ""
    if types[-1][2]:
        before, arguments[-1] = f"{types[-1][0]}{types[-1][1]} second; ", "&second"
        results += [("second", types[-1])] * (name != "remquo")
    text, written = f"{{ {before}{types[0][0]}{types[0][1]} result = {name}({', '.join(arguments)}); ", []
    for variable, (scalar, width, _) in results:
        for component in range(int(width or 1)):
            value = f"{variable}.s{component}" if width else variable
            text += f"*out++ = {dict(half='as_ushort', float='as_uint', double='as_ulong').get(scalar, '')}({value}); "
            written.append((f"{name}({', '.join(''.join(each) for each in types[1:])})", scalar))
    return text + "}", written


def decode(bits, scalar):
    return (
        struct.unpack("<f4x" if scalar == "float" else "<d", struct.pack("<Q", bits))[0]
        if scalar in ("float", "double")
        else bits
    )


def agrees(label, scalar, actual, expected):
    if actual == expected or actual != actual and expected != expected:
        return True
    tolerance = 1e-2 if ROUGH.match(label) else 1e-5 if scalar == "float" else 1e-13
    return (
        scalar in ("float", "double")
        and not label.startswith("convert_")
        and math.isclose(actual, expected, rel_tol=tolerance, abs_tol=tolerance)
    )


def run(command):
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    return done.stdout if done.returncode == 0 else f"FAILED {done.stderr[:200]}"


def check(calls, source, device):
    """Returns a line for each overload that is wrong."""
    written = [value for _, values in calls for value in values]
    source.write_text(
        "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
        "kernel void test(global const long *integers, global const float *floats, global ulong *out) {\n"
        f"uint id = get_global_id(0);\nout += id * {len(written)};\n" + "\n".join(text for text, _ in calls) + "\n}\n"
    )
    if device.startswith("half:"):
        outputs = [
            run(["kiln", "compile", source, "-w", "-cl-std=CL2.0", "-t", device[5:], "-o", source.with_suffix(".out")])
        ] * 2
    else:
        outputs = [
            run(
                [
                    "kiln",
                    "run",
                    source,
                    "-w",
                    "-cl-std=CL2.0",
                    *(["--through", "dxil"] if on == "dxil" else ["--on", on]),
                    "--global",
                    str(ITEMS),
                    "--local",
                    "1",
                    "--arg",
                    f"integers={','.join(map(str, INTEGERS))}",
                    "--print",
                    "out",
                    "--arg",
                    f"floats={','.join(map(str, FLOATS))}",
                    "--arg",
                    f"out=zeros:{ITEMS * len(written)}",
                ]
            )
            for on in (device, "opencl")
        ]
    if failure := next((output for output in outputs if output.startswith("FAILED")), None):
        if len({label.split("(")[0] for label, _ in written}) == 1:
            return [f"{written[0][0]}: {failure}"]
        return check(calls[: len(calls) // 2], source, device) + check(calls[len(calls) // 2 :], source, device)
    wrong = {}
    for index, pair in enumerate(zip(*map(str.split, outputs))):
        label, scalar = written[index % len(written)]
        actual, wanted = (decode(int(bits), scalar) for bits in pair)
        if not agrees(label, scalar, actual, wanted):
            wrong[label] = f"{label} gives {actual}, not {wanted}, in work-item {index // len(written)}"
    return list(wrong.values())


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", type=Path)
parser.add_argument("--on", default="cpu")
parser.add_argument("--every", type=int, default=1)
parser.add_argument("--match", default="")
options = parser.parse_args()
options.folder.mkdir(parents=True, exist_ok=True)
chosen = [
    call(name, types) for name, types in overloads(options.on.startswith("half:")) if re.match(options.match, name)
][:: options.every]
failures = 0
for first in range(0, len(chosen), CALLS_IN_A_KERNEL):
    for line in check(chosen[first : first + CALLS_IN_A_KERNEL], options.folder / "builtins.cl", options.on):
        failures += 1
        print(line.splitlines()[0], flush=True)
print(f"{len(chosen)} overloads, {failures} wrong")
sys.exit(failures > 0)
