"""Stops `kiln run -g` in gdb at each line that has something to be seen, for one work-item of several groups.

    follow_gdb.py SOURCE ARGUMENT...
"""
import json
import subprocess
import sys
from pathlib import Path

from sights import WORK_ITEM, compare, expectations

IN_GDB = """
import json

def plain(value):
    kind = value.type.strip_typedefs()
    if value.is_optimized_out:
        return None
    if kind.code == gdb.TYPE_CODE_STRUCT:
        return {field.name: plain(value[field]) for field in kind.fields()}
    if kind.code == gdb.TYPE_CODE_ARRAY:
        return [plain(value[i]) for i in range(kind.range()[1] + 1)]
    return float(value) if kind.code == gdb.TYPE_CODE_FLT else int(value)

gdb.execute("run")
while gdb.selected_inferior().pid:
    frame = gdb.selected_frame()
    variables, calls, block, caller = {}, [], frame.block(), frame
    while block:
        for symbol in block:
            if symbol.needs_frame and symbol.name not in variables:
                variables[symbol.name] = plain(symbol.value(frame))
        block = None if block.function else block.superblock
    while caller.find_sal().symtab and caller.find_sal().symtab.filename == frame.find_sal().symtab.filename:
        calls.append(caller.name().removeprefix("__clang_ocl_kern_imp_"))
        caller = caller.older()
    print("STOP", json.dumps([frame.find_sal().line, calls, variables]))
    gdb.execute("continue")
"""

source, *arguments = sys.argv[1:]
commands = ["set breakpoint pending on", "set disable-randomization off"]
commands += [f"break {Path(source).name}:{line} if kiln_item.global.x == {WORK_ITEM}" for line in expectations(source)]
commands += [f"python exec({IN_GDB!r})"]
run = ["kiln", "run", source, "-g", "--global", "12", "--arg", "Out=zeros:16", *arguments]
words = [word for command in commands for word in ("-ex", command)]
done = subprocess.run(["gdb", "-batch", "-nx", *words, "--args", *run], capture_output=True, text=True, timeout=300)
assert not done.returncode, done.stderr
stops = [json.loads(line[5:]) for line in done.stdout.splitlines() if line.startswith("STOP ")]
for _, _, variables in stops:
    assert [list(each.values()) for each in variables["kiln_item"].values()] == [[5, 0, 0], [1, 0, 0], [1, 0, 0]]
assert stops[-1][2]["tile"][1] in (61, 9), "the work-item's own element of the group's memory"
compare(source, stops, False)
