"""Shows the effect of each option, and fails if the option table has a row that is not here.

    options.py LIST_OPTIONS SCRATCH

A command runs on the files of Inputs/, without an option and with each of its spellings. What it shows is its status,
its messages, and the name and content of each file that it writes. Only with the option does that match the pattern,
or, if the pattern starts with "!", only without it.
"""
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from option_effects import EFFECTS, TESTED_ELSEWHERE
from rows import rows_of

here, program, scratch = Path(__file__).parent, sys.argv[1], Path(sys.argv[2])
inputs = {path.relative_to(here / "Inputs") for path in (here / "Inputs").rglob("*")}
shown_before = {}
problems = []


def shown(command):
    if command not in shown_before:
        shutil.rmtree(scratch, ignore_errors=True)
        shutil.copytree(here / "Inputs", scratch)
        done = subprocess.run(f"kiln {command}", shell=True, cwd=scratch, capture_output=True)
        written = [
            path for path in sorted(scratch.rglob("*")) if path.is_file() and path.relative_to(scratch) not in inputs
        ]
        files = [f"\nfile {path.relative_to(scratch)}\n".encode() + path.read_bytes() for path in written]
        shown_before[command] = b"".join([b"status %d\n" % done.returncode, done.stderr, done.stdout, *files]).decode(
            "latin-1"
        )
    return shown_before[command]


def check_effect(spellings, option, command, pattern):
    def holds(text):
        return bool(re.search(pattern.removeprefix("!"), text, re.S)) != pattern.startswith("!")

    used = max((spelling for spelling in spellings if option.startswith(spelling)), key=len)
    before, _, after = command.partition(" @ ")
    if holds(shown(f"{before} {after}")):
        problems.append(f"kiln {command} shows {pattern} even without {option}")
    for spelling in spellings:
        words = shlex.quote(spelling) + option.removeprefix(used)
        text = shown(f"{before} {words} {after}")
        if not holds(text) or (pattern.startswith("!") and not text.startswith("status 0")):
            problems.append(f"kiln {before} {words} {after} does not show {pattern}:\n{text[:300]}")


def with_values(spelling, values):
    return spelling + "1" if spelling.endswith("=") else " ".join([spelling, *["1"] * len(values)])


# The options of an "options" row only share their line of help.
rows = [names for names, _ in rows_of(program, "option")]
rows += [[name] for names, _ in rows_of(program, "options") for name in names]
tested = set()
for option, command, pattern in EFFECTS:
    used = max((name for names in rows for name in names if option.startswith(name)), key=len)
    check_effect(next(names for names in rows if used in names), option, command, pattern)
    tested.add(used)
for name in (names[0] for names in rows if not tested.intersection(names)):
    path = TESTED_ELSEWHERE.get("-cl-" if name.startswith("-cl-") else name)
    if not path or name not in (here.parent / path).read_text():
        problems.append(f"{name} has no test of its effect")

plain = "compile data.hlsl -T cs_6_0 -t dxil"
ignored = " ".join(with_values(name, values) for names, values in rows_of(program, "ignored") for name in names)
if shown(f"{plain} {ignored}") != shown(plain):
    problems.append("an option that is listed as without effect has one")
for names, values in rows_of(program, "refused"):
    for option in (with_values(name, values) for name in names):
        if not re.match("status 2\n.*does not implement", shown(f"{plain} {option}")):
            problems.append(f"{option} is not refused")
sys.exit("\n".join(problems) or 0)
