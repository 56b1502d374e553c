"""Checks that includes point one way, as docs/architecture.md says."""
import re
import sys
from pathlib import Path

LAYERS = [["include"], ["support"], ["formats"], ["ir"], ["frontends", "targets"], ["driver"], ["tools"]]
HEIGHTS = {folder: height for height, layer in enumerate(LAYERS) for folder in layer}
HLSL_READING = {"lex", "parse", "check", "intrinsics", "ast.h", "types.h", "types.c"}


def problem(source, header):
    if HEIGHTS[header[0]] > HEIGHTS[source[0]]:
        return "it points upward"
    if HEIGHTS[header[0]] == HEIGHTS[source[0]] and header[0] != source[0]:
        return "front ends and targets know nothing of each other"
    if header[0] == source[0] and header[0] in ("frontends", "targets") and len(header) > 2 and header[1] != source[1]:
        return f"no two {header[0]} include each other"
    if (
        source[:2] == header[:2] == ("frontends", "hlsl")
        and source[2] in HLSL_READING
        and header[2] not in HLSL_READING
    ):
        return "parsing and checking do not reach emission"
    return None


for wrong in [
    ("formats/dxil/a.c", "ir/ops.h"),
    ("targets/cpu/a.c", "frontends/limits.h"),
    ("targets/spirv_cl/a.c", "targets/spirv/b.h"),
    ("frontends/hlsl/intrinsics/a.c", "frontends/hlsl/emit/b.h"),
]:
    assert problem(*(Path(name).parts for name in wrong)), wrong

root = Path(sys.argv[1])
includes = [
    (file.relative_to(root), Path(header))
    for folder in HEIGHTS
    for file in sorted((root / folder).rglob("*"))
    if file.suffix in (".c", ".h", ".cpp", ".def", ".cl")
    for header in re.findall(r'^#include "([^"]*/[^"]*)"', file.read_text(encoding="utf-8"), re.M)
]
assert includes
problems = [f"{a} includes {b}: {problem(a.parts, b.parts)}" for a, b in includes if problem(a.parts, b.parts)]
sys.exit("\n".join(problems) or None)
