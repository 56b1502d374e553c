"""Sets compilations that share work beside lone ones, over seeded trees of headers that change between calls.

    contexts.py library LIBKILN SEEDS    through one KilnContext: bytes, messages, and the files asked for
    contexts.py build FOLDER SEEDS       through one worker of `kiln build`: bytes
"""
import ctypes
import os
import random
import subprocess
import sys
from pathlib import Path

MACROS = ["A", "B", "C", "D"]
NAMES = [f"h{number}.h" for number in range(7)]
FOLDERS = ["", "inc/", "inc/deep/", "other/"]


def code(rng, tag):
    """Declarations that depend on macros, change earlier ones, or draw a warning."""
    macro, name = rng.choice(MACROS), f"f{tag}_{rng.randrange(10**6)}"
    return rng.choice(
        [
            f"float {name}(float x) {{ return x * {rng.randrange(9)} + state; }}",
            f"float {name}(float4 x) {{ float2 y = x; return y.x; }}",
            f"float {name} = 1; void o{name}(out float unset) {{}}",
            f"void {name}() {{ state += {rng.randrange(9)}; }}",
            f"float {name}(int x) {{ return twice(x) + twice(1.5f) + Box<int>::size; }}",
            f"#ifdef {macro}\nstatic float {name} = add({macro});\n#endif",
            f"static float {name} = add(__LINE__ + __FILE__[5]);",
            f"static float {name} = add(SCALE(3) + JOIN(1, {rng.randrange(9)}) + SUM(1, 2));",
            f"cbuffer {name} {{ float2x3 m{name}; }}; static float s{name} = add(m{name}[1][0]);",
            f"struct {name} {{ float get() {{ return twice(state); }} }};",
            " ".join(f"float {name}_{i}(float x) {{ return max(x, {i}) * state; }}" for i in range(20)),
        ]
    )


def directive(rng, later):
    macro, value = rng.choice(MACROS), rng.randrange(3)
    if rng.random() < 0.12:  # what no reading can stand for
        return rng.choice(
            [
                "static float JOIN(counted, __COUNTER__) = add(__COUNTER__);",
                f'#pragma push_macro("{macro}")\n#undef {macro}\n#pragma pop_macro("{macro}")',
                f"#define {macro} {value}",
                "#warning said each time",
                f'#line {rng.randrange(1, 99)} "moved.h"',
                f'#if __has_include("extra.h")\n#undef {macro}\n#endif',
            ]
        )
    include = rng.choice(later) if later else None
    return rng.choice(
        [
            f"#undef {macro}\n#define {macro} {value}",
            f"#ifndef {macro}\n#define {macro} {value}\n#endif",
            f"#undef {macro}",
            f"#undef SCALE\n#define SCALE(x) ((x) * {rng.choice(['2', '0.5', 'INNER'])})",
            f"#undef INNER\n#define INNER {value}",
            f"#pragma pack_matrix({rng.choice(['row_major', 'column_major'])})",
            f'#pragma dxc diagnostic {rng.choice(["ignored", "warning"])} "-Wconversion"',
            *([f'#include "{include}"'] * 4 if include else []),
            *([f'#include "../inc/{include}"'] * 2 if include else []),
            *(f'#include "{folder}settings.h"' for folder in ["", "../inc/", "deep/../"]),
            *([f"#if {macro} > 0\n#include <{include}>\n#endif"] if include else []),
        ]
    )


def header(rng, number):
    lines = [code(rng, number) if rng.random() < 0.5 else directive(rng, NAMES[number + 1 :]) for _ in range(7)]
    guard = rng.choice([f"#ifndef G{number}\n#define G{number}\n%s\n#endif\n", "#pragma once\n%s\n"])
    return guard % "\n".join(lines)


BASE = """#pragma once
#define JOIN_NOW(a, b) a##b
#define JOIN(a, b) JOIN_NOW(a, b)
#define SUM(...) dot(float2(__VA_ARGS__), 1)
#define SCALE(x) (x)
#define INNER 7
static float state = 1, total = 0;
float add(float x) { return total = total * 2 + x; }
template <class T> T twice(T x) { return x + x; }
template <class T> struct Box { static const int size = sizeof(T); };
RWStructuredBuffer<float> Out;
"""


def source(rng):
    includes = "".join(f'#include "{name}"\n' for name in ["base.h", "h0.h", *rng.sample(NAMES, 2)])
    own = "\n".join(code(rng, "own") for _ in range(2))
    ends = [f"Out[0] = total + state + SCALE({number}) + twice({number}u);" for number in range(2)]
    ends[1] += rng.choice(["", "", "", "undeclared();"])
    entries = "".join(f"[numthreads(1, 1, 1)] void main{i}() {{ {end} }}\n" for i, end in enumerate(ends))
    return f"{includes}{own}\n{entries}"


def make_tree(rng):
    settings = "#undef INNER\n#define INNER 25\n"  # with no guard, and reached by several paths
    tree = {
        "inc/settings.h": settings,
        "inc/deep/empty.h": "",
        "inc/base.h": BASE,
        **{f"inc/{name}": header(rng, number) for number, name in enumerate(NAMES)},
    }
    return tree | {f"{rng.choice(FOLDERS[:3])}s{number}.hlsl": source(rng) for number in range(4)}


def edit(rng, tree):
    number = rng.randrange(len(NAMES))
    path = rng.choice(FOLDERS) + rng.choice([NAMES[number]] * 4 + ["extra.h"])
    if path in tree and not path.startswith("inc/h") and rng.random() < 0.7:
        del tree[path]
    else:
        tree[path] = header(rng, number)


def options(rng):
    words = ["-T", "cs_6_6", "-E", f"main{rng.randrange(2)}", *rng.choice([[], [], ["-I", "other"]]), "-I", "inc"]
    words += [f"-D{macro}={rng.randrange(2)}" for macro in MACROS if rng.random() < 0.15]
    return words + rng.choice(
        [
            [],
            [],
            ["-Zi"],
            ["-Zi", "-Zss", "-Od"],
            ["-w"],
            ["-WX"],
            ["-WX", "-Wno-conversion"],
            ["-Zpr"],
            ["-enable-16bit-types"],
        ]
    )


def through_library(path, seeds):
    kiln = ctypes.CDLL(path)
    pointer, size = ctypes.c_void_p, ctypes.c_size_t
    Include = ctypes.CFUNCTYPE(ctypes.c_int, pointer, ctypes.c_char_p, ctypes.POINTER(pointer), ctypes.POINTER(size))
    kiln.kiln_context_create.restype = kiln.kiln_compile_in.restype = kiln.kiln_result_output.restype = pointer
    kiln.kiln_result_messages.restype = ctypes.c_char_p

    def compile_in(context, tree, name, words):
        asked, texts = [], []

        def include(_, wanted, data, length):
            asked.append(wanted)
            text = tree.get(os.path.normpath(wanted.decode()))
            if text is not None:
                texts.append(ctypes.create_string_buffer(text.encode()))
                data[0], length[0] = ctypes.addressof(texts[-1]), len(text)
            return text is not None

        text, array, length = tree[name].encode(), (ctypes.c_char_p * len(words))(*map(str.encode, words)), size()
        arguments = [context, name.encode(), text, size(len(text)), array, size(len(words)), Include(include), None]
        result = pointer(kiln.kiln_compile_in(*arguments))
        output = ctypes.string_at(kiln.kiln_result_output(result, ctypes.byref(length)), length.value)
        answer = output, kiln.kiln_result_messages(result), asked
        kiln.kiln_result_free(result)
        return answer

    context, compiled = pointer(kiln.kiln_context_create()), 0
    for seed in range(seeds):
        rng = random.Random(seed)
        tree = make_tree(rng)
        for step in range(30):
            if rng.random() < 0.15:
                edit(rng, tree)
            name = rng.choice([path for path in tree if path.endswith(".hlsl")])
            words = ["-t", rng.choice(["dxil", "dxil", "spirv"]), *options(rng)]
            shared, alone = (compile_in(each, tree, name, words) for each in (context, None))
            assert shared == alone, f"seed {seed}, step {step}: {name} {words}\n{shared[1:]}\n{alone[1:]}"
            compiled += bool(alone[0])
    kiln.kiln_context_free(context)
    return compiled


def through_build(folder, seeds):
    compiled = 0
    for seed in range(seeds):
        rng, root = random.Random(seed), Path(folder, str(seed))
        tree = make_tree(rng)
        for path, text in tree.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_text(text)
        lines = [[rng.choice([path for path in tree if path.endswith(".hlsl")]), *options(rng)] for _ in range(20)]
        (root / "set.cfg").write_text("".join(f"{' '.join(line)} -s _{n}\n" for n, line in enumerate(lines)))
        build = ["kiln", "build", "set.cfg", "-t", "dxil", "-j1", "-o", "out"]
        assert subprocess.run(build, cwd=root, capture_output=True).returncode <= 1, f"seed {seed} crashes"
        for number, line in enumerate(lines):
            alone = subprocess.run(
                ["kiln", "compile", "-t", "dxil", *line, "-o", "alone"], cwd=root, capture_output=True
            )
            built = [path.read_bytes() for path in (root / "out").rglob(f"s?_{number}.*dxil")]
            assert built == ([] if alone.returncode else [(root / "alone").read_bytes()]), f"seed {seed}: {line}"
            compiled += len(built)
    return compiled


way, place, seeds = sys.argv[1], sys.argv[2], int(sys.argv[3])
compiled = (through_library if way == "library" else through_build)(place, seeds)
assert compiled > 5 * seeds, f"only {compiled} compiled"
print(f"{compiled} outputs agree")
