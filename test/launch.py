"""Runs one file of test/run at -O0 and -O3.

    launch.py FILE SCRATCH WAY

WAY is a device (cpu, vulkan or opencl); dxil, which runs the DXIL by reading it back; or dxv, which validates it.
A .comp file is GLSL, which glslang turns into the input. The file's comments say what to do:

    // LAUNCH: --global 4 --arg In=1,2,3,4 --arg Out=zeros:4 --print Out     arguments of `kiln run`
    // EXPECT: 2 4 6 8          one for each --print; `?` stands for any value
    // TOLERANCE: 1e-5          optional: relative, or absolute below 1
    // SKIP: opencl dxil: why   optional: any of cpu, vulkan, opencl and dxil

A LAUNCH or EXPECT line that ends with a backslash goes on in the next comment line.
"""
import os
import re
import shlex
import subprocess
import sys

from ways import ways_of

path, scratch, way = sys.argv[1:]
with open(path, encoding="utf-8") as file:
    text = re.sub(r"\\\n\s*//", " ", file.read())
launches, tolerance = [], 0.0
for key, rest in re.findall(r"^\s*// (LAUNCH|EXPECT|TOLERANCE):(.*)", text, re.M):
    if key == "LAUNCH":
        launches.append((shlex.split(rest), []))
    elif key == "EXPECT":
        launches[-1][1].append(rest.split())
    else:
        tolerance = float(rest)
assert launches and all(expected for _, expected in launches), "every test needs a LAUNCH with an EXPECT"


def agrees(actual, expected):
    if expected in ("?", actual):
        return True
    if expected.startswith("0x"):
        return int(actual) == int(expected, 16)
    if not tolerance and all(re.fullmatch(r"-?\d+", word) for word in (actual, expected)):
        return int(actual) == int(expected)
    return abs(float(actual) - float(expected)) <= tolerance * max(1.0, abs(float(expected)))


def succeeds(command, expected=None):
    done = subprocess.run(command, cwd=os.path.dirname(path), capture_output=True, text=True, timeout=120)
    lines = [line.split() for line in done.stdout.splitlines()]
    if not done.returncode and (
        expected is None
        or [*map(len, lines)] == [*map(len, expected)]
        and all(agrees(*pair) for rows in zip(lines, expected) for pair in zip(*rows))
    ):
        return True
    print(f"FAILED: {shlex.join(command)}\n{done.stderr}{done.stdout}", end="")
    print("".join(f"expected: {' '.join(row)}\n" for row in expected or []))
    return False


def compile_options(arguments):
    """The words of a launch that `kiln compile` takes too."""
    kept = [
        word
        for before, word in zip(["", *arguments], arguments)
        if not {before, word} & {"--global", "--offset", "--arg", "--print", "--save", "--job"}
    ]
    return kept if path.endswith((".cl", ".spv")) or "-T" in kept else [*kept, "-T", "cs_6_8"]


source = path
if path.endswith(".comp"):
    path = f"{scratch}.spv"
    subprocess.run(["glslangValidator", "--quiet", "--target-env", "vulkan1.2", source, "-o", path], check=True)
results = []
for level in ["-O0", "-O3"]:
    if way == "dxv":
        for options in {tuple(compile_options(arguments)) for arguments, _ in launches if "--job" not in arguments}:
            results.append(
                succeeds(["kiln", "compile", path, level, "-t", "dxil", *options, "-o", scratch])
                and succeeds(["dxv", scratch])
            )
        continue
    where = ["--on", ways_of(source)[way], *(["--through", "dxil"] if way == "dxil" else [])]
    for arguments, expected in launches:
        results.append(succeeds(["kiln", "run", path, level, "--verify-each", *where, *arguments], expected))
sys.exit(not (results and all(results)))
