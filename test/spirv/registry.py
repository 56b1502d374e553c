"""Declares each capability and extension of Vulkan's registry, and checks that the reflection would enable it.

    registry.py FOLDER VK_XML SPIRV_H
"""
import json
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

folder, registry_path, header = map(Path, sys.argv[1:])
folder.mkdir(parents=True, exist_ok=True)
registry = ElementTree.parse(registry_path).getroot()
numbers = dict(re.findall(r"SpvCapability(\w+) = (\d+)", header.read_text()))
# What the instructions or modes that use them do decides which feature it is. requirements.test has those.
BY_USE = re.compile(r"Int64Atomics|AtomicFloat|Denorm|SignedZero|RoundingMode|FragmentShadingRateKHR|RayTraversal")
# They are other names of capabilities, or come with an extension that brings their feature.
BY_EXTENSION = re.compile(
    r"ShaderViewportIndexLayerNV|ShadingRateNV|\w+QCOM|\w+HUAWEI|SPV_INTEL_shader_integer_functions"
)


def is_enabled(row, attribute):
    (folder / "a.hlsl").write_text(f"[[vk::{attribute}]] [numthreads(1, 1, 1)] void main() {{}}")
    command = ["kiln", "compile", "a.hlsl", "-T", "cs_6_0", "-t", "spirv", "-Vd", "-o", "a.spv", "--reflect", "-"]
    listed = json.loads(subprocess.run(command, cwd=folder, check=True, capture_output=True).stdout)["features"]
    ways = [way.get("feature") or way.get("extension") or way.get("value") or way.get("version") for way in row]
    return any(way in listed or way.endswith("VERSION_1_0") for way in ways)


missed = []
for row in registry.find("spirvextensions"):
    name = row.get("name")
    if not BY_EXTENSION.fullmatch(name) and not is_enabled(row, f'ext_extension("{name}")'):
        missed.append(name)
for row in registry.find("spirvcapabilities"):
    name = row.get("name")
    has_feature = any(way.get("feature") or way.get("property") for way in row)
    if has_feature and name in numbers and not BY_USE.match(name) and not BY_EXTENSION.fullmatch(name):
        if not is_enabled(row, f"ext_capability({numbers[name]})"):
            missed.append(name)
assert not missed, missed
