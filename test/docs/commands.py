"""Runs the commands that the README, docs/ and the samples' comments show, as they are typed there.

    commands.py ROOT SCRATCH plain|vulkan

`vulkan` picks the commands that need a Vulkan device, and `plain` the others. Each page starts from a clean folder.
"""
import re
import shutil
import subprocess
import sys
from pathlib import Path

root, scratch, kind = Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3]
failed = ran = 0
for page in [
    root / "README.md",
    *sorted(root.glob("docs/*.md")),
    *sorted(root.glob("samples/*.hlsl")),
    *sorted(root.glob("samples/*.cl")),
]:
    text = re.sub(r"\\\n(//)?", " ", page.read_text())
    commands = [
        command
        for command in re.findall(r"^(?://| {4}) *(kiln(?:-dxc)? .*)", text, re.M)
        # A synopsis has a placeholder in capitals for its input.
        if not re.match(r"kiln \w+ [A-Z]+\b", command) and ("--on vulkan" in command) == (kind == "vulkan")
    ]
    shutil.rmtree(scratch, ignore_errors=True)
    shutil.copytree(root / "samples", scratch / "samples")
    for command in commands:
        folder = scratch / "samples" if page.parent.name == "samples" else scratch
        done = subprocess.run(command, shell=True, cwd=folder, capture_output=True, text=True)
        ran += 1
        if done.returncode or "warning" in done.stderr:
            failed += 1
            print(f"{page}: {command}\n{done.stderr}")
print(f"{ran} commands, {failed} failed")
sys.exit(failed or not ran)
