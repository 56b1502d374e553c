"""Checks each name of ir/operands.h against the rows of ir/ops.def that it speaks of."""
import re
import sys
from pathlib import Path

folder = Path(sys.argv[1])
rows = re.findall(r'^OP\((\w+), \w+, (\w+), "[^"]*", "([^"]*)"', (folder / "ops.def").read_text(), re.M)
assert rows


def positions():
    for names in re.findall(r"^enum \{(.*?)\}", (folder / "operands.h").read_text(), re.M | re.S):
        position = -1
        for name, value in re.findall(r"([A-Z_]+)(?: = (\d+))?", names):
            position = int(value) if value else position + 1
            yield name, position


def places_in_table(name):
    for op, family, operands in rows:
        owners = {op, family, op.split("_")[-1]}
        for position, operand in enumerate(operands.split()):
            spelling = operand.split(":")[1]
            if name == "ACCESSED_HANDLE":
                if spelling in ("buffer", "texture", "feedback") and (op, spelling) != ("WRITE_FEEDBACK", "texture"):
                    yield op, position
            elif any(name == f"{owner}_{spelling.upper()}" for owner in owners):
                yield op, position


checked = dict(positions())
assert checked
for name, position in checked.items():
    places = dict(places_in_table(name))
    assert set(places.values()) == {position}, f"{name} is {position}, and ops.def has {places}"
