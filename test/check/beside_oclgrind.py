"""Runs each kernel of a file under `kiln run --check` and under Oclgrind.

    beside_oclgrind.py FILE SCRATCH

Kiln must report each kind of fault that Oclgrind does, on a line that Oclgrind names. Both must report
something in each kernel, but Kiln nothing in those named right_*.
"""
import re
import subprocess
import sys
from pathlib import Path

source, scratch = sys.argv[1:]
OCLGRIND_KINDS = {
    "race": "data race",
    "barrier": "divergence",
    "unwritten": "[Uu]ninitialized",
    "address": "Invalid (read|write|memory)|exceeds static array|Unaligned",
}
KILN_KINDS = {
    "race": "data race",
    "barrier": "reach this barrier",
    "unwritten": "before it is written",
    "address": "out of bounds|is null|not aligned",
}


def findings(reports, kinds, line_pattern):
    found = {}
    for report in reports:
        for kind in (kind for kind, pattern in kinds.items() if re.search(pattern, report)):
            found.setdefault(kind, set()).update(re.findall(line_pattern, report))
    return found


def ask_oclgrind(kernel):
    numbers = "<size=128 int range=0:1:31>"
    Path(scratch).write_text(f"{source}\n{kernel}\n32 1 1\n8 1 1\n{numbers}\n{numbers}\n<size=32>\n")
    command = ["oclgrind-kernel", "--data-races", "--uninitialized", "--num-threads", "1"]
    done = subprocess.run([*command, "--build-options", "-w -cl-opt-disable", scratch], capture_output=True, text=True)
    found = findings(re.split(r"\n(?=\S)", done.stderr), OCLGRIND_KINDS, r"At line (\d+)")
    if "address" in found and found.get("unwritten") == found["address"]:
        del found["unwritten"]  # it also calls what was read out of bounds uninitialized
    return found


def ask_kiln(kernel):
    numbers = ",".join(map(str, range(32)))
    command = ["kiln", "run", source, "-E", kernel, "-w", "--check", "--verify-each", "--global", "32", "--local", "8"]
    arguments = ["--arg", f"in={numbers}", "--arg", f"out={numbers}", "--arg", "spare=local:32"]
    done = subprocess.run([*command, *arguments], capture_output=True, text=True)
    found = findings(re.split(r"\n(?=.*: error: )", done.stderr), KILN_KINDS, r"\.cl:(\d+):")
    assert done.returncode == bool(found), done.stderr
    return found


failures = 0
for kernel in re.findall(r"^KERNEL\((\w+)\)", Path(source).read_text(), re.M):
    theirs, ours = ask_oclgrind(kernel), ask_kiln(kernel)
    if kernel.startswith("right_"):
        is_right = not ours
    else:
        is_right = theirs and all(kind in ours and (not lines or lines & ours[kind]) for kind, lines in theirs.items())
    failures += not is_right
    print(f"{'ok  ' if is_right else 'FAIL'} {kernel}: Oclgrind {theirs}, Kiln {ours}")
sys.exit(failures > 0)
