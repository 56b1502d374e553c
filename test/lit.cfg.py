"""Configures lit. Outside judges and devices are used where they exist, and skipped by name otherwise."""
import os
import shutil
import subprocess
import sys
import tempfile

sys.path.insert(0, os.path.dirname(__file__))
import formats

config.name = "kiln"
config.test_format = formats.ShellTest()
config.suffixes = [".hlsl", ".cl", ".ll", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.path.join(config.kiln_build, "test")

path = os.pathsep.join(
    [os.path.join(config.kiln_build, "bin"), config.llvm_bin, config.llvm_test_tools, os.environ["PATH"]]
)
config.environment["PATH"] = path
for name in ["HOME", "VK_ICD_FILENAMES", "OCL_ICD_VENDORS", "POCL_CACHE_DIR", "ASAN_OPTIONS", "UBSAN_OPTIONS"]:
    if name in os.environ:
        config.environment[name] = os.environ[name]


def has_device(device):
    with tempfile.NamedTemporaryFile("w", suffix=".cl") as probe:
        probe.write("kernel void probe(global long *out) { out[0] = 1; }")
        probe.flush()
        command = ["kiln", "run", probe.name, "--on", device, "--global", "1", "--arg", "out=0"]
        return subprocess.run(command, env=config.environment, capture_output=True).returncode == 0


config.available_features.update(tool for tool in formats.JUDGE_PROGRAMS if shutil.which(tool, path=path))
config.available_features.add("cpu")
dxc_library = os.path.realpath(
    os.path.join(os.path.realpath(shutil.which("dxc", path=path) or "/"), "../../lib/libdxcompiler.so")
)
if "dxc" in config.available_features and os.path.exists(dxc_library):
    config.available_features.add("dxc-library")
config.available_features.update(device for device in ["vulkan", "opencl"] if has_device(device))
validator = subprocess.run(["spirv-val", "--version"], env=config.environment, capture_output=True, text=True).stdout
if "v2023" not in validator and "v2025.1" not in validator:
    config.available_features.add("recent-spirv-tools")
for feature, what in [("dxv", "DXIL validation"), ("vulkan", "runs on Vulkan"), ("opencl", "runs on OpenCL")]:
    if feature not in config.available_features:
        lit_config.note(f"{feature} is not available: {what} skipped")

if config.processor == "x86_64":
    config.available_features.add("x86")
if os.path.exists("/etc/debian_version"):
    config.available_features.add("debian")
if config.sanitizers:
    config.available_features.add("sanitizers")

config.substitutions += [
    ("%status", """sh -c '"$@" 2>&1; echo "status $?"' --"""),
    ("%dxv", "dxv" if "dxv" in config.available_features else ":"),  # ShellTest then reports a skip
    ("%dxc-library", dxc_library),
    ("%kiln-library", os.path.join(config.kiln_build, "lib/kiln/libdxcompiler.so")),
    ("%spirv-val", "spirv-val"),
    ("%pass", f"{sys.executable} {config.test_source_root}/passes/run_pass.py"),
    ("%python", sys.executable),
    ("%root", os.path.dirname(config.test_source_root)),
    ("%build", config.kiln_build),
]
