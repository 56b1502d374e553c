"""What launch.py and lit both know of a value test."""
import re
from pathlib import Path

DEVICES = ["cpu", "vulkan", "opencl"]
DEVICE_OPTIONS = {**{device: ["--on", device] for device in DEVICES}, "dxil": ["--through", "dxil"]}


def ways_of(path):
    """The ways to run a file of launch.py's, each with the device or judge that it needs."""
    skipped = {
        word for words in re.findall(r"^\s*// SKIP:([^:\n]*)", Path(path).read_text(), re.M) for word in words.split()
    }
    assert skipped <= {*DEVICES, "dxil"}, f"{path}: SKIP does not know {skipped}"
    ways = {device: device for device in DEVICES if device not in skipped}
    return ways if "dxil" in skipped else {**ways, "dxil": next(iter(ways)), "dxv": "dxv"}
