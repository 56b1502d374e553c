"""Runs the pass that a file is named after on the file's saved IR, and matches the result with its CHECK lines.

The same lines must fail without the pass, so a test cannot hold unless the pass has its effect. The text that
they see is the messages, the output and the reflection. Other options go to kiln compile.
"""
import argparse
import subprocess
import sys
from pathlib import Path

parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
parser.add_argument("source", type=Path)
parser.add_argument("scratch", type=Path)
parser.add_argument("--saved-after", default="", help="passes that run before the IR is saved")
parser.add_argument("--chained-to", default="", help="passes that must run in the same compilation")
arguments, options = parser.parse_known_args()
arguments.scratch.mkdir(parents=True, exist_ok=True)


def kiln(*words):
    done = subprocess.run(["kiln", *map(str, words)], capture_output=True, text=True)
    assert done.returncode in (0, 1), done.stderr
    return done.stderr + done.stdout


def run(source, passes, name):
    output, reflection = arguments.scratch / name, arguments.scratch / f"{name}.json"
    output.unlink(missing_ok=True)
    messages = kiln(
        "compile", source, *options, f"--passes={passes}", "--verify-each", "-o", output, "--reflect", reflection
    )
    if not output.exists():
        return None, messages
    content = output.read_bytes()
    listing = "binary output\n" + kiln("inspect", output, "--disassemble") if b"\0" in content else content.decode()
    return output, messages + listing + reflection.read_text()


def check(text):
    return subprocess.run(["FileCheck", arguments.source], input=text, capture_output=True, text=True)


saved, messages = run(arguments.source, arguments.saved_after, "saved.ll")
assert saved, messages
output, before = run(saved, arguments.chained_to, "before")
assert output, before
result = check(run(saved, f"{arguments.chained_to},{arguments.source.stem}".lstrip(","), "after")[1])
if result.returncode:
    sys.exit(result.stderr)
if not check(before).returncode:
    sys.exit(f"the checks hold without {arguments.source.stem} too")
