"""Times the CPU target beside PoCL, which compiles the same OpenCL C itself.

Kernel time is the best of several launches, with Kiln's bounds checks off. The time to a first result
is Kiln's whole process, and for PoCL the time from loading the OpenCL library, with its cache off.
"""
from __future__ import annotations

import array
import ctypes
import math
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

SOURCE = Path(__file__).parent / "kernels" / "cpu.cl"
LAUNCHES = 10
CL_DEVICE_TYPE_CPU, CL_MEM_COPY_HOST_PTR = 2, 32


@dataclass(frozen=True)
class Kernel:
    name: str
    size: int
    local: tuple[int, ...]

    @property
    def items(self) -> int:
        return math.prod(self.size for _ in self.local)


KERNELS = [
    Kernel("stencil", 1024, (64, 4)),
    Kernel("product", 512, (16, 16)),
    Kernel("options", 1 << 20, (256,)),
    Kernel("reduction", 1 << 20, (256,)),
    Kernel("tiled_product", 512, (16, 16)),
    Kernel("bodies", 8192, (256,)),
]


def run_on_pocl(kernel: Kernel, folder: Path) -> None:
    """Prints the seconds to the first result and of the best launch. It runs in a process of its own."""
    handle, size_t = ctypes.c_void_p, ctypes.c_size_t
    start = time.perf_counter()
    library = ctypes.CDLL("libOpenCL.so.1")

    def create(name: str, *arguments: object) -> ctypes.c_void_p:
        function = getattr(library, name)
        function.restype = handle
        return handle(function(*arguments, None) or sys.exit(f"{name} failed"))

    platform, device = handle(), handle()
    library.clGetPlatformIDs(1, ctypes.byref(platform), None)
    library.clGetDeviceIDs(platform, ctypes.c_uint64(CL_DEVICE_TYPE_CPU), 1, ctypes.byref(device), None)
    context = create("clCreateContext", None, 1, ctypes.byref(device), None, None)
    queue = create("clCreateCommandQueue", context, device, ctypes.c_uint64(0))
    program = create("clCreateProgramWithSource", context, 1, ctypes.byref(ctypes.c_char_p(SOURCE.read_bytes())), None)
    library.clBuildProgram(program, 0, None, None, None, None)
    function = create("clCreateKernel", program, kernel.name.encode())
    result = ctypes.create_string_buffer(4 * kernel.items)
    for index, data in enumerate([(folder / "a.bin").read_bytes(), (folder / "b.bin").read_bytes(), result.raw]):
        buffer = create("clCreateBuffer", context, ctypes.c_uint64(CL_MEM_COPY_HOST_PTR), size_t(len(data)), data)
        library.clSetKernelArg(function, index, size_t(ctypes.sizeof(handle)), ctypes.byref(buffer))
    library.clSetKernelArg(function, 3, size_t(4), ctypes.byref(ctypes.c_int(kernel.size)))
    sizes = size_t * len(kernel.local)
    seconds = []
    for _ in range(LAUNCHES + 1):
        library.clEnqueueNDRangeKernel(
            queue,
            function,
            len(kernel.local),
            None,
            sizes(*(kernel.size for _ in kernel.local)),
            sizes(*kernel.local),
            0,
            None,
            None,
        )
        library.clFinish(queue)
        seconds.append(time.perf_counter() - start)
        start = time.perf_counter()
    library.clEnqueueReadBuffer(queue, buffer, 1, size_t(0), size_t(len(result)), result, 0, None, None)
    (folder / "pocl.bin").write_bytes(result.raw)
    print(seconds[0], min(seconds[1:]))


def time_pocl(kernel: Kernel, folder: Path) -> tuple[float, float]:
    environment = {**os.environ, "POCL_KERNEL_CACHE": "0", "POCL_CACHE_DIR": str(folder / kernel.name)}
    printed = subprocess.run(
        [sys.executable, __file__, kernel.name, str(folder)],
        env=environment,
        check=True,
        stdout=subprocess.PIPE,
        text=True,
    ).stdout.split()
    return float(printed[0]), float(printed[1])


def time_kiln(kiln: str, kernel: Kernel, folder: Path) -> tuple[float, float]:
    command = [
        kiln,
        "run",
        str(SOURCE),
        "-E",
        kernel.name,
        "--no-check-bounds",
        "--local",
        ",".join(map(str, kernel.local)),
        "--global",
        ",".join(str(kernel.size) for _ in kernel.local),
        "--arg",
        f"n={kernel.size}",
        "--arg",
        f"a={folder}/a.bin",
        "--arg",
        f"b={folder}/b.bin",
        "--arg",
        f"out=zeros:{kernel.items}",
    ]
    start = time.perf_counter()
    subprocess.run([*command, "--save", f"out={folder}/kiln.bin"], check=True)
    first = time.perf_counter() - start
    printed = subprocess.run(
        [*command, "--repeat", str(LAUNCHES)], check=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ).stdout
    return first, float(re.findall(r"([\d.]+) ms", printed)[0]) / 1e3


def results_agree(folder: Path) -> bool:
    ours, theirs = (array.array("f", (folder / name).read_bytes()) for name in ("kiln.bin", "pocl.bin"))
    return len(ours) == len(theirs) and all(
        math.isclose(a, b, rel_tol=1e-3, abs_tol=1e-2) for a, b in zip(ours, theirs)
    )


def report(kiln: str) -> None:
    print(f"{'kernel':15}{'Kiln ms':>9}{'PoCL ms':>9}{'ratio':>7}{'first, Kiln':>13}{'first, PoCL':>13}{'ratio':>7}")
    kernel_ratios, first_ratios = [], []
    generator = random.Random(1)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for kernel in KERNELS:
            for name in ("a.bin", "b.bin"):
                (folder / name).write_bytes(
                    array.array("f", (generator.random() for _ in range(kernel.items))).tobytes()
                )
            (our_first, ours), (their_first, theirs) = time_kiln(kiln, kernel, folder), time_pocl(kernel, folder)
            if not results_agree(folder):
                sys.exit(f"{kernel.name}: Kiln and PoCL give different results")
            kernel_ratios.append(ours / theirs)
            first_ratios.append(our_first / their_first)
            print(
                f"{kernel.name:15}{ours * 1e3:9.2f}{theirs * 1e3:9.2f}{ours / theirs:7.2f}"
                f"{our_first * 1e3:13.0f}{their_first * 1e3:13.0f}{our_first / their_first:7.2f}",
                flush=True,
            )
    print(
        f"Of PoCL's time (geometric mean): kernels {statistics.geometric_mean(kernel_ratios):.2f}, "
        f"first result {statistics.geometric_mean(first_ratios):.2f}"
    )


if __name__ == "__main__":
    run_on_pocl(next(kernel for kernel in KERNELS if kernel.name == sys.argv[1]), Path(sys.argv[2]))
