"""Runs one file of test/run on every device, at -O0 and -O3, and through DXIL and back.

    launch.py FILE SCRATCH DEVICE...

The file's comments say what to do:

    // LAUNCH: --global 4 --arg In=1,2,3,4 --arg Out=zeros:4 --print Out     arguments of `kiln run`
    // EXPECT: 2 4 6 8          one for each --print; `?` stands for any value
    // TOLERANCE: 1e-5          optional: relative, or absolute below 1
    // SKIP: opencl dxil: why   optional: any of cpu, vulkan, opencl and dxil

A LAUNCH or EXPECT line that ends with a backslash goes on in the next comment line.
"""
import os
import re
import shlex
import shutil
import subprocess
import sys

path, scratch, *devices = sys.argv[1:]
with open(path, encoding="utf-8") as file:
    text = re.sub(r"\\\n\s*//", " ", file.read())
launches, skipped, tolerance = [], set(), 0.0
for key, rest in re.findall(r"^\s*// (LAUNCH|EXPECT|TOLERANCE|SKIP):(.*)", text, re.M):
    if key == "LAUNCH":
        launches.append((shlex.split(rest), []))
    elif key == "EXPECT":
        launches[-1][1].append(rest.split())
    elif key == "TOLERANCE":
        tolerance = float(rest)
    else:
        skipped |= set(rest.split(":")[0].split())
assert launches and all(expected for _, expected in launches), "every test needs a LAUNCH with an EXPECT"
assert skipped <= {"cpu", "vulkan", "opencl", "dxil"}, f"SKIP does not know {skipped}"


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
        if not {before, word} & {"--global", "--arg", "--print", "--save", "--job"}
    ]
    return kept if path.endswith(".cl") or "-T" in kept else [*kept, "-T", "cs_6_8"]


usable = [device for device in devices if device not in skipped]
ways = [["--on", device] for device in usable]
if "dxil" not in skipped and usable:
    ways.append(["--on", usable[0], "--through", "dxil"])
results = []
for level in ["-O0", "-O3"]:
    for arguments, expected in launches:
        results += [succeeds(["kiln", "run", path, level, "--verify-each", *way, *arguments], expected) for way in ways]
    if "dxil" not in skipped and shutil.which("dxv"):
        for options in {tuple(compile_options(arguments)) for arguments, _ in launches if "--job" not in arguments}:
            results.append(
                succeeds(["kiln", "compile", path, level, "-t", "dxil", *options, "-o", scratch])
                and succeeds(["dxv", scratch])
            )
sys.exit(not all(results))
