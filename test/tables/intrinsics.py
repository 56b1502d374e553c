"""Fails if an intrinsic is in no test of its values.

    intrinsics.py LIST_INTRINSICS

Those that no device here can run are instead in not_run.test, which checks the operation that each becomes,
or in the tests that trace nodes and hit objects.
"""
import re
import sys
from pathlib import Path

from rows import rows_of

here = Path(__file__).parent
sys.path[:0] = [str(here.parent), str(here.parent / "run")]
from intrinsics_componentwise import float_rows, integer_rows

files = [*here.parent.glob("run/*.hlsl"), *here.parent.glob("job/*.test"), here / "not_run.test"]
files += [here.parent / "dxil" / name for name in ("work_graph.hlsl", "hit_objects.hlsl")]
text = "\n".join(re.sub(r"//.*", "", path.read_text()) for path in files)
text += " ".join(row.call for row in float_rows("float") + float_rows("double") + integer_rows("int"))
called = {
    "function": set(re.findall(r"(?<![.\w])(\w+)(?:<[^<>()]*>)?\(", text)),
    "method": set(re.findall(r"\.(\w+)(?:<[^<>()]*>)?\(", text)),
}
called["method"].add("operator[]")  # of an array of outputs, which has no name in the source
missing = sorted({name for kind in called for (name,), _ in rows_of(sys.argv[1], kind) if name not in called[kind]})
sys.exit(f"No test has the values of {', '.join(missing)}" if missing else 0)
