#!/usr/bin/env python3
"""Compares Kiln's libdxcompiler.so with dxc's over lists of shaders: every field of reflection, and the validator.

A list has a row for each shader: its path, a tab, and its options. The paths start at the list's own folder, or, if
its first line is `# owner/repository commit`, at that repository's folder under --corpora.

Both libraries compile each shader. Then:
  reads dxc's, reads Kiln's  both reflect the same container, and every field must agree
  own                        each reflects its own container, and all that follows from the source must agree
  validates                  Kiln's validator takes dxc's container, unsigned, and gives it back as dxc signed it
  validates own              both validators take Kiln's container
"""
import argparse
import ctypes as c
import hashlib
import os
import re
import shlex
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from dxc_client import Failure, Library, Object, parts_of, unsigned

SHADER_REFLECTION, LIBRARY_REFLECTION = "5a58797d-a72c-478d-8ba2-efc6b0efe88e", "8e349d19-54db-4a56-9dc9-119d87bdb804"
CHECKS = ["reads dxc's", "reads Kiln's", "own", "validates", "validates own"]
# What depends on the code that an optimizer left. The bit of `uFlags` is D3D_SVF_USED.
OF_THE_CODE = re.compile(r"\.(Creator|ReadWriteMask|used|\w+Instructions|\w+(Instruction|FlowControl|Array)?Count_)$")


def description(fields):
    """`$` marks a text, `*` a pointer, `+` 64 bits and `-` 8 bits. A name that ends in `_` counts instructions."""
    types = {"$": c.c_char_p, "*": c.c_void_p, "+": c.c_uint64, "-": c.c_uint8}
    members = [(name.lstrip("$*+-"), types.get(name[0], c.c_uint32)) for name in fields.split()]
    return type("Description", (c.Structure,), {"_fields_": members})


COUNTS = """InstructionCount_ TempRegisterCount_ TempArrayCount_ DefCount_ DclCount_ TextureNormalInstructions
    TextureLoadInstructions TextureCompInstructions TextureBiasInstructions TextureGradientInstructions
    FloatInstructionCount_ IntInstructionCount_ UintInstructionCount_ StaticFlowControlCount_ DynamicFlowControlCount_
    MacroInstructionCount_ ArrayInstructionCount_"""
SHADER = description(
    f"""Version $Creator Flags ConstantBuffers BoundResources InputParameters OutputParameters {COUNTS}
    CutInstructionCount_ EmitInstructionCount_ GSOutputTopology GSMaxOutputVertexCount InputPrimitive
    PatchConstantParameters cGSInstanceCount cControlPoints HSOutputPrimitive HSPartitioning TessellatorDomain
    cBarrierInstructions cInterlockedInstructions cTextureStoreInstructions"""
)
FUNCTION = description(
    f"""Version $Creator Flags ConstantBuffers BoundResources {COUNTS} MovInstructionCount_ MovcInstructionCount_
    ConversionInstructionCount_ BitwiseInstructionCount_ MinFeatureLevel +RequiredFeatureFlags $Name
    FunctionParameterCount -HasReturn -Has10Level9VertexShader -Has10Level9PixelShader"""
)
LIBRARY = description("$Creator Flags FunctionCount")
BUFFER = description("$Name Type Variables Size uFlags")
VARIABLE = description("$Name StartOffset Size uFlags *DefaultValue StartTexture TextureSize StartSampler SamplerSize")
TYPE = description("Class Type Rows Columns Elements Members Offset $Name")
BINDING = description("$Name Type BindPoint BindCount uFlags ReturnType Dimension NumSamples Space uID")
PARAMETER = description(
    "$SemanticName SemanticIndex Register SystemValueType ComponentType -Mask -ReadWriteMask Stream MinPrecision"
)


class Walk(dict):
    """Every value that reflection gives, by a path."""

    def describe(self, path, kind, owner, slot, *arguments):
        found = kind()
        self[f"{path}.status"] = owner.call(slot, *arguments, c.byref(found))
        if not self[f"{path}.status"]:
            self.update((f"{path}.{name}", getattr(found, name)) for name, _ in kind._fields_)
        return found

    def type(self, path, type):
        for i in range(self.describe(path, TYPE, type, 0).Members):
            self[f"{path}.member[{i}].member_name"] = type.call(3, i, gives=c.c_char_p)
            self.type(f"{path}.member[{i}]", type.call(1, i, gives=Object))

    def buffer(self, path, buffer):
        described = self.describe(path, BUFFER, buffer, 0)
        for i in range(described.Variables):
            variable, place = buffer.call(1, i, gives=Object), f"{path}.variable[{i}]"
            found = self.describe(place, VARIABLE, variable, 0)
            self[f"{place}.uFlags"], self[f"{place}.used"] = found.uFlags & ~2, found.uFlags & 2
            self[f"{place}.found_by_name"] = buffer.call(2, found.Name, gives=c.c_void_p) == variable.value
            self.type(f"{place}.type", variable.call(1, gives=Object))
        return described.Name

    def resources(self, path, owner, counts, slots):
        buffer_at, buffer_named, binding_at, binding_named = slots
        for i in range(counts.ConstantBuffers):
            name = self.buffer(f"{path}.buffer[{i}]", owner.call(buffer_at, i, gives=Object))
            self.describe(f"{path}.buffer[{i}].by_name", BUFFER, owner.call(buffer_named, name, gives=Object), 0)
        for i in range(counts.BoundResources):
            name = self.describe(f"{path}.binding[{i}]", BINDING, owner, binding_at, i).Name
            self.describe(f"{path}.binding[{i}].by_name", BINDING, owner, binding_named, name)
        self.describe(f"{path}.absent_buffer", BUFFER, owner.call(buffer_named, b"?", gives=Object), 0)
        self.describe(f"{path}.absent_binding", BINDING, owner, binding_named, b"?")

    def shader(self, shader):
        counts = self.describe("shader", SHADER, shader, 3)
        self.resources("shader", shader, counts, (4, 5, 6, 11))
        for slot, name in enumerate(["Input", "Output", "PatchConstant"], 7):
            for i in range(getattr(counts, f"{name}Parameters")):
                self.describe(f"shader.{name}[{i}]", PARAMETER, shader, slot, i)
        size = [c.c_uint32() for _ in range(3)]
        self["shader.ThreadGroupSize"] = shader.call(20, *map(c.byref, size)), *(axis.value for axis in size)
        self["shader.GSInputPrimitive"] = shader.call(16)
        self["shader.MinFeatureLevel"] = shader.number(19)
        self["shader.RequiresFlags"] = shader.call(21, gives=c.c_uint64)

    def library(self, library):
        for i in range(self.describe("library", LIBRARY, library, 3).FunctionCount):
            function = library.call(4, i, gives=Object)
            self.resources(
                f"function[{i}]", function, self.describe(f"function[{i}]", FUNCTION, function, 0), (1, 2, 3, 5)
            )


def walk(library, container):
    fields, is_library = Walk(), "RDAT" in parts_of(container)
    try:
        with library.reflect(container, LIBRARY_REFLECTION if is_library else SHADER_REFLECTION) as reflection:
            (fields.library if is_library else fields.shader)(reflection)
    except Failure as failure:
        return {"reflection": f"fails with {failure.args[0]:#x}"}
    return fields


def differences(ours, theirs):
    return [
        f"{path}: {ours.get(path)} for {theirs.get(path)}"
        for path in theirs | ours
        if ours.get(path) != theirs.get(path)
    ]


def of_the_source(fields):
    return {path: value for path, value in fields.items() if not OF_THE_CODE.search(path)}


def refusal(library, container):
    status, signed, messages = library.validate(unsigned(container))
    return [f"{status:#x} {messages.strip()}"] if status else ["the signature differs"] if signed != container else []


def start(options):
    global kiln, dxc, cache
    kiln, dxc, cache = Library(options.kiln), Library(options.dxc), options.cache


def compile_with(library, path, flags):
    status, container, messages = library.compile(Path(path).read_bytes(), [path, *flags]).outcome()
    return (b"", messages) if status else (container, "")


def compare(row):
    """By check, what differs; and how many fields there were. None if dxc does not compile it."""
    root, path, flags = row
    os.chdir(root)
    kept = cache and cache / hashlib.sha1(repr(row).encode()).hexdigest()
    theirs = kept.read_bytes() if kept and kept.exists() else compile_with(dxc, path, flags)[0]
    if kept:
        kept.write_bytes(theirs)
    if not theirs:
        return None
    expected = walk(dxc, theirs)
    found = {"reads dxc's": differences(walk(kiln, theirs), expected), "validates": refusal(kiln, theirs)}
    ours, messages = compile_with(kiln, path, flags)
    if not ours:
        return dict.fromkeys(CHECKS, [f"Kiln does not compile it: {messages[:200]}"]) | found, len(expected)
    own = walk(kiln, ours)
    found["reads Kiln's"] = differences(own, walk(dxc, ours))
    found["own"] = differences(of_the_source(own), of_the_source(expected))
    found["validates own"] = refusal(kiln, ours) + refusal(dxc, ours)
    return found, len(expected)


def read_list(path, corpora):
    lines = path.read_text().splitlines()
    repository = re.fullmatch(r"# \S+/(\S+) [0-9a-f]{40}", lines[0])
    root = corpora / repository[1] if repository else path.parent
    rows = (line.split("\t") for line in lines if line and not line.startswith("#"))
    return [(str(root), row[0], shlex.split(row[1])) for row in rows]


def main():
    def absolute(text):
        return Path(text).resolve()

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("kiln", type=absolute, help="Kiln's library")
    parser.add_argument("dxc", type=absolute, help="dxc's library")
    parser.add_argument("lists", type=absolute, nargs="+")
    parser.add_argument("--corpora", type=absolute, default=os.environ.get("CORPORA", "."))
    parser.add_argument("--cache", type=absolute, help="a folder that keeps dxc's containers for the next run")
    parser.add_argument("--need", type=float, default=1, help="the share of shaders that must pass the check `own`")
    parser.add_argument("--show", type=int, default=3, help="how many differences to print for each check")
    parser.add_argument("-j", type=int, help="how many shaders at once")
    options = parser.parse_args()
    rows = [row for path in options.lists for row in read_list(path, options.corpora)]
    passed, total, fields = Counter(), 0, 0
    with ProcessPoolExecutor(options.j, initializer=start, initargs=[options]) as pool:
        for (_, path, flags), result in zip(rows, pool.map(compare, rows)):
            if not result:
                print(f"{path} {shlex.join(flags)}: dxc does not compile it")
                continue
            total, fields = total + 1, fields + result[1]
            passed.update(check for check in CHECKS if not result[0][check])
            for check in filter(result[0].get, CHECKS):
                print(
                    f"{path} {shlex.join(flags)}: {check}", *result[0][check][: options.show], sep="\n    ", flush=True
                )
    print(
        f"{total} of {len(rows)} shaders, {fields} fields:", ", ".join(f"{check} {passed[check]}" for check in CHECKS)
    )
    return not total or any(passed[check] < total * (options.need if check == "own" else 1) for check in CHECKS)


if __name__ == "__main__":
    sys.exit(main())
