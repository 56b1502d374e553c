"""What launch.py, lit and the seeded programs know of the ways to run a test."""
import re
from pathlib import Path

DEVICES = ["cpu", "vulkan", "opencl"]
# "dxil" stands for the CPU, by way of DXIL and back.
DEVICE_OPTIONS = {**{device: ["--on", device] for device in DEVICES}, "dxil": ["--through", "dxil"]}


def ways_of(path):
    """The ways to run a file of launch.py's, each with the device or judge that it needs."""
    text = Path(path).read_text()
    skipped = {word for words in re.findall(r"^\s*// SKIP:([^:\n]*)", text, re.M) for word in words.split()}
    assert skipped <= {*DEVICES, "dxil"}, f"{path}: SKIP does not know {skipped}"
    ways = {device: device for device in DEVICES if device not in skipped}
    if "dxil" not in skipped:
        ways["dxil"] = next(iter(ways))
        # Only its job knows the entry points of a launch that has one.
        launches = re.findall(r"^\s*// LAUNCH:(.*)", text, re.M)
        if not launches or not all("--job" in launch for launch in launches):
            ways["dxv"] = "dxv"
    return ways
