"""Checks that each pass of each target has a test in test/passes/, and an example at the top of its file."""
import re
import subprocess
import sys
from pathlib import Path

root = Path(sys.argv[1])


def choices(*words):
    """What kiln offers when it refuses a name."""
    message = subprocess.run(["kiln", "compile", "-", *words], input="", capture_output=True, text=True).stderr
    return re.split(", | or ", re.search(r"(?:it has:|-t takes) (.*)", message)[1])


offered = {name for target in choices("-t", "none") for name in choices("-t", target, "--passes=none")}
tested = {file.stem for file in (root / "test/passes").iterdir() if file.suffix in (".hlsl", ".cl", ".ll")}
tested.add("save_ir")  # every test there goes through it, and test/ir/ is about it

problems = [f"{name} has no test" for name in offered - tested]
problems += [f"{name} has a test, but no target has it" for name in tested - offered]
defined = set()
for file in [*(root / "ir").rglob("*.c"), *(root / "targets").rglob("*.c")]:
    text = file.read_text(encoding="utf-8")
    names = re.findall(r'^const Pass \w+ = \{\s*"(\w+)"', text, re.M)
    defined.update(names)
    if len(re.findall(r"^// +before: .*\n(?://.*\n)*?// +after: ", re.match(r"(//.*\n)*", text)[0], re.M)) < len(names):
        problems.append(f"{file.relative_to(root)} does not open with an example for each of its passes")
problems += [f"{name} is not both defined and in a pipeline" for name in defined ^ offered]
sys.exit("\n".join(sorted(problems)) or None)
