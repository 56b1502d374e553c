"""Edits a project at random. After each edit an incremental build must equal a clean one, and a `kiln compile` of
each output, in status, files and messages.

    edits.py FOLDER SEED STEPS [WORDS FOR THE INCREMENTAL BUILD]
"""
import itertools
import json
import os
import random
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

SOURCES = {
    "shade.hlsl": """#include "settings.h"
#include "parts/item.h"
#include <item.h>
#if __has_include("extra.h")
#include "extra.h"
#else
#define EXTRA 0
#endif
RWStructuredBuffer<Item> items;
cbuffer Camera { float2x3 view; };
#if A
static const int rounded = HALF;
#else
static const int rounded = HALF;
#endif
[numthreads(1, 1, 1)] void main() { items[0].value = LEVEL + EXTRA + rounded + view[1][2] + B * USES_B + BIAS; }
""",
    "plain.hlsl": """#include HEADER
RWStructuredBuffer<int> result;
#ifdef __spirv__
static const int rounded = HALF;
#else
static const int rounded = HALF;
#endif
[numthreads(1, 1, 1)] void main() { result[0] = LEVEL + rounded + BIAS; }
""",
    "kernel.cl": """#include "settings.h"
#include "parts/item.h"
#include <item.h>
#if USES_B
#pragma pack(B)
#endif
typedef struct { char tag; int value; } Packed;
kernel void main_kernel(global int *result) { int rounded = HALF; result[0] = sizeof(Packed) + LEVEL + rounded + BIAS; }
""",
}
ITEM = "#pragma once\ntypedef struct { int value; } Item;\n"
HEADER_NAMES = ["settings.h", "Settings.h", "extra.h", "EXTRA.H", "item.h"]
HEADER_FOLDERS = ["src", "first", "second"]
BASE = {
    "shade.hlsl": ["-T", "cs_6_0"],
    "plain.hlsl": ["-T", "cs_6_0", "-D", "HEADER=<settings.h>"],
    "kernel.cl": ["--local", "1"],
}
MACROS = [{}, {"A": "01"}, {"B": "14"}, {"A": "01", "B": "12"}]
OPTIONS = ["-O0", "-Zi", "-Zs", "-Zpr", "-WX", "-w", "-Wno-conversion", "-Qstrip_reflect"]
SIDE_OUTPUTS = {
    "--reflection": ("reflection", "--reflect"),
    "--reflection-headers": ("reflection_header", "--reflect-header"),
}
TARGETS = [["dxil"], ["spirv"], ["dxil", "spirv"], ["spirv", "dxil"], ["dxil", "llvm"]]


class Project:
    def __init__(self, rng):
        self.rng = rng
        self.lines = [(name, MACROS[1], number) for number, name in enumerate(SOURCES)]
        self.suffixes = itertools.count(len(self.lines))
        self.options, self.side_outputs, self.targets, self.bias = set(), set(), TARGETS[2], 0
        self.folders = ["first", "second", "src/parts"]
        self.blank_lines = 0
        for folder in self.folders:
            os.makedirs(folder)
        for name, text in SOURCES.items():
            Path("src", name).write_text(text)
        Path("src/parts/item.h").write_text(ITEM)
        Path("second/settings.h").write_text(self.header_text("settings.h"))

    def header_text(self, name):
        rng = self.rng
        if name == "item.h":
            return ITEM
        if name.lower() == "extra.h":
            return f"#define EXTRA {rng.randrange(3)}\n"
        text = f"#define LEVEL {rng.randrange(3)}\n#define HALF {rng.choice(['1.0', '1.5'])}\n#define USES_B {rng.randrange(2)}\n"
        return text + rng.choice(
            ["", "", "", "#warning retired\n", "#if A\n#warning with A\n#endif\n", "#if A\n#error no A\n#endif\n"]
        )

    def files(self, *folders):
        return sorted(path for folder in folders for path in Path(folder).rglob("*") if path.is_file())

    def optional_headers(self):
        paths = (Path(folder, name) for folder in HEADER_FOLDERS for name in HEADER_NAMES)
        return [path for path in paths if os.path.lexists(path) and path != Path("second/settings.h")]

    def edit_value(self):
        """The size and time stay, as after a checkout within one tick of the clock."""
        path = self.rng.choice([path for path in self.files(*HEADER_FOLDERS) if path.name.lower() == "settings.h"])
        before, level = path.stat(), self.rng.randrange(10)
        content = path.read_bytes()
        at = content.find(b"LEVEL ") + len(b"LEVEL ")
        if b"LEVEL " in content:
            path.write_bytes(content[:at] + b"%d" % level + content[at + 1 :])
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))

    def edit_header(self):
        Path("second/settings.h").write_text(self.header_text("settings.h"))

    def edit_comment(self):
        path = self.rng.choice([path for path in self.files("src") if path.name.lower() in SOURCES])
        lines = SOURCES[path.name.lower()].splitlines()
        at = self.rng.randrange(len(lines))
        lines[at] = self.rng.choice([f"// a line\n{lines[at]}", f"  {lines[at]}", f"{lines[at]} // après"])
        encoding, ending = self.rng.choice(["utf-8", "utf-8-sig", "utf-16"]), self.rng.choice(["\n", "\r\n"])
        path.write_text("\n".join(lines) + "\n", encoding, newline=ending)

    def edit_source_case(self):
        path = self.rng.choice([path for path in self.files("src") if path.name.lower() in SOURCES])
        path.rename(path.with_name(path.name.swapcase()))

    def edit_add_header(self):
        path = Path(self.rng.choice(HEADER_FOLDERS), self.rng.choice(HEADER_NAMES))
        if os.path.lexists(path):
            return
        kind = self.rng.randrange(8)
        if kind == 0:
            path.symlink_to(path.name)  # there, but unreadable
        elif kind == 1:
            path.mkdir()
        elif path.name == "item.h" and kind > 3:
            path.symlink_to("../src/parts/item.h")
        else:
            path.write_text(self.header_text(path.name))

    def edit_remove_headers(self):
        for path in self.optional_headers():
            if self.rng.randrange(3):
                path.rmdir() if path.is_dir() else path.unlink()

    def edit_copy_over_link(self):
        """The content stays, but #pragma once now sees two files."""
        for path in self.optional_headers():
            if path.is_symlink() and path.is_file():
                path.unlink()
                path.write_text(ITEM)

    def edit_options(self):
        self.options = set(self.rng.sample(OPTIONS, self.rng.choice([0, 0, 1, 1, 2])))

    def edit_side_outputs(self):
        self.side_outputs ^= {self.rng.choice(list(SIDE_OUTPUTS))}

    def edit_response_file(self):
        self.bias = self.rng.randrange(3)

    def edit_search_order(self):
        self.rng.shuffle(self.folders)

    def edit_targets(self):
        self.targets = self.rng.choice(TARGETS)

    def edit_manifest(self):
        if len(self.lines) > self.rng.randrange(1, 4):
            self.lines.pop(self.rng.randrange(len(self.lines)))
        name = self.rng.choice(["shade.hlsl", *SOURCES])
        self.lines.insert(
            self.rng.randrange(len(self.lines) + 1), (name, self.rng.choice(MACROS), next(self.suffixes) % 7)
        )
        self.lines = list({number: (name, macros, number) for name, macros, number in self.lines}.values())
        self.blank_lines = self.rng.randrange(3)

    def edit_damage(self):
        files = self.files(self.rng.choice(["out", "cache"]))
        for path in self.rng.sample(files, len(files) // 3):
            content = bytearray(path.read_bytes())
            content[self.rng.randrange(len(content))] ^= 1
            self.rng.choice([path.unlink, lambda: path.write_bytes(content), lambda: path.write_bytes(content[:9])])()

    def edit_clear_outputs(self):
        shutil.rmtree("out", ignore_errors=True)

    def edit_nothing(self):
        pass

    def shared_words(self):
        return [
            "-D",
            "B=1",
            "-U",
            "B",
            *sorted(self.options),
            *(word for folder in self.folders for word in ("-I", folder)),
        ]

    def save(self):
        lines = [""] * self.blank_lines
        for name, macros, number in self.lines:
            braces = [f"-D {macro}={{{','.join(values)}}}" for macro, values in {"B": "4", **macros}.items()]
            lines.append(" ".join([f"src/{name}", *BASE[name], *braces, f"-s _{number}"]))
        Path("set.cfg").write_text("\n".join(lines) + "\n")
        Path("options.rsp").write_text(f"-D BIAS={self.bias}\n")

    def compilations(self):
        """In the order of the manifest: what the index says of each, and the words that compile it alone."""
        for line, (name, macros, _) in enumerate(self.lines, self.blank_lines + 1):
            macros = {"B": "4", **macros}
            for values, target in itertools.product(itertools.product(*macros.values()), self.targets):
                defines = dict(zip(macros, values))
                words = [f"src/{name}", "-t", target, *self.shared_words(), "@options.rsp", *BASE[name]]
                yield (line, defines, target), words + [
                    word for pair in defines.items() for word in ("-D", "=".join(pair))
                ]

    def build(self, folder, *more):
        words = [
            "set.cfg",
            "-t",
            ",".join(self.targets),
            *self.shared_words(),
            "@options.rsp",
            *sorted(self.side_outputs),
        ]
        done = subprocess.run(["kiln", "build", *words, "-o", folder, *more], capture_output=True, text=True)
        index = json.loads(Path(folder, "index.json").read_text())["outputs"]
        keys = ["file", "pdb", "reflection", "reflection_header"]
        files = {entry[key]: Path(folder, entry[key]).read_bytes() for entry in index for key in keys if key in entry}
        return done, index, files


def expect_equal(what, got, wanted):
    if got != wanted:
        sys.exit(f"{what} differs:\n{got!s:.3000}\nwanted:\n{wanted!s:.3000}")


def compare_with_lone_compilations(project, messages, index, files):
    distinct_messages, owned_pdbs = {}, set()
    for (line, defines, target), words in project.compilations():
        found = [
            entry
            for entry in index
            if (entry["line"], entry["target"]) == (line, target) and defines.items() <= entry["defines"].items()
        ]
        entry = found[0] if found else {"file": "failed"}
        shutil.rmtree("alone", ignore_errors=True)
        os.mkdir("alone")
        words += ["-o", f"alone/{Path(entry['file']).name}"]
        if target == "dxil" and "-Zs" in project.options:
            words += ["-Fd", "alone/"]
        for key, option in (SIDE_OUTPUTS[flag] for flag in project.side_outputs if found):
            words += [option, f"alone/{Path(entry[key]).name}"]
        done = subprocess.run(["kiln", "compile", *words], capture_output=True, text=True)
        expect_equal(f"the status of {words}", 0 if found else 1, done.returncode)
        distinct_messages[done.stderr] = True
        for path in project.files("alone"):
            name = str(Path(entry["file"]).with_name(path.name))
            if name not in owned_pdbs:
                expect_equal(name, files.get(name), path.read_bytes())
            if path.suffix == ".pdb":
                owned_pdbs.add(name)
    lines = [line for line in messages.splitlines(True) if "in the permutation: kiln compile" not in line]
    expect_equal("the messages, beside kiln compile's,", "".join(lines), "".join(distinct_messages))


def main():
    folder, seed, steps, *words = sys.argv[1:]
    shutil.rmtree(folder, ignore_errors=True)
    os.makedirs(folder)
    os.chdir(folder)
    rng = random.Random(int(seed))
    project = Project(rng)
    edits = [getattr(project, name) for name in dir(project) if name.startswith("edit_")]
    outcomes = Counter()
    for step in range(int(steps)):
        edit = rng.choice(edits + [project.edit_comment, project.edit_add_header, project.edit_remove_headers])
        print(f"step {step}: {edit.__name__}", flush=True)
        edit()
        project.save()
        cache = ["--cache", "cache"] if rng.randrange(4) else []
        done, index, files = project.build("out", "-j", str(rng.randint(1, 3)), *cache, *words)
        shutil.rmtree("clean", ignore_errors=True)
        clean, clean_index, clean_files = project.build("clean", "-j1")
        expect_equal("the status", done.returncode, clean.returncode)
        expect_equal("the messages", done.stderr, clean.stderr)
        expect_equal("the index", index, clean_index)
        for name, content in clean_files.items():
            expect_equal(name, files[name], content)
        compare_with_lone_compilations(project, done.stderr, index, files)
        summary = next(line for line in done.stdout.splitlines() if " outputs in " in line)
        for part in summary.split(": ")[1].split(", "):
            count, outcome = part.split(" ", 1)
            outcomes[outcome] += int(count)
    print(f"{steps} steps agree: " + ", ".join(f"{count} {outcome}" for outcome, count in outcomes.items()))


main()
