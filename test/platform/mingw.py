"""Compiles every source of the product for Windows, with the definitions of a Linux build, and links the platform's test.

    mingw.py BUILD

No LLVM for Windows is at hand, so nothing else can be linked.
"""
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LINUX_ONLY = ["support/platform/posix", "tools/startup", "driver/library_wraps.c", "test"]
# Of the system's headers only these libraries', which are the same on Windows, may be seen.
LIBRARIES = (
    "CL directx jansson.h jansson_config.h libpng16/* spirv spirv_cross spirv-tools vk_video vulkan yaml.h".split()
)
TEST = ROOT / "test/platform/platform_test.c"
TESTED = ["support/platform/windows", *(f"support/{name}.c" for name in ["arena", "disk", "escape", "files", "vec"])]

build = Path(sys.argv[1]).resolve()
output = build / "windows"
commands = {}
for entry in json.loads((build / "compile_commands.json").read_text()):
    commands.setdefault(Path(entry["file"]), shlex.split(entry["command"]))
compiler = next(word for word in commands[TEST] if "clang" in Path(word).name)
target = [compiler, "--target=x86_64-w64-mingw32"]


def is_under(source, folders):
    return any(source.is_relative_to(ROOT / folder) for folder in folders)


def object_of(source):
    return output / f"{source.relative_to(ROOT)}.o"


def compile_for_windows(source):
    linux = commands.get(source, commands[TEST])
    words = [
        word for word in linux if word.startswith(("-D", "-I", "-W", "-std=", "-fno-")) and word != "-D_GNU_SOURCE"
    ]
    words += ["-isystem", output / "include", "-include", ROOT / "support/platform/windows/c_library.h"]
    for option, folder in zip(linux, linux[1:]):
        if option == "-isystem" and "wsl" not in folder:
            words += [option, folder]
    words += ["-D__USE_MINGW_ANSI_STDIO=1", "-Werror", "-Wno-#warnings", "-c", source, "-o", object_of(source)]
    object_of(source).parent.mkdir(parents=True, exist_ok=True)
    return subprocess.run(["ccache", *target, *words], env={**os.environ, "CCACHE_BASEDIR": ROOT}).returncode == 0


(output / "include/llvm/Config").mkdir(parents=True, exist_ok=True)
# LLVM's headers are the same on Windows, but for this line of their configuration.
(output / "include/llvm/Config/llvm-config.h").write_text(
    "#include_next <llvm/Config/llvm-config.h>\n#undef LLVM_ON_UNIX\n"
)
for header in (path for pattern in LIBRARIES for path in Path("/usr/include").glob(pattern)):
    (output / "include" / header.name).unlink(missing_ok=True)
    (output / "include" / header.name).symlink_to(header)
sources = [source for source in commands if not source.is_relative_to(build) and not is_under(source, LINUX_ONLY)]
sources += sorted((ROOT / "support/platform/windows").glob("*.c"))
with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
    *compiled, has_test = pool.map(compile_for_windows, [*sources, TEST])
print(f"{sum(compiled)} of {len(sources)} sources compile for MinGW")
if not all(compiled) or not has_test:
    sys.exit(1)
objects = [object_of(source) for source in [*sources, TEST] if source == TEST or is_under(source, TESTED)]
subprocess.run([*target, "-static", *objects, "-o", output / "platform_test.exe"], check=True)
