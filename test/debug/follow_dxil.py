"""Runs one work-item through a debug module as dxc lists it, and shows its variables at each store to a buffer.

    dxc -dumpbin FILE | follow_dxil.py SOURCE LEVEL
"""
import re
import struct
import sys

from arithmetic import MASK, OPERATIONS, same_bits, signed
from sights import WORK_ITEM, compare

source, level = sys.argv[1:]
listing = sys.stdin.read()
texts = dict(re.findall(r"^(![0-9]+) = (.*)", listing, re.M))


def field(node, name, otherwise=None):
    found = re.search(rf'[( ]{name}: ("[^"]*"|[^,)]+)', texts[node])
    return found[1].strip('"') if found else otherwise


def items(node):
    return re.findall(r"![0-9]+", texts[node])


def shown(kind, offset, bits):
    """The value of a type whose scalars `bits` holds by their offsets."""
    tag, base = field(kind, "tag"), field(kind, "baseType")
    if tag == "DW_TAG_typedef":
        return shown(base, offset, bits)
    if tag == "DW_TAG_array_type":
        count = 1
        for each in items(field(kind, "elements")):
            count *= int(field(each, "count"))
        return [shown(base, offset + i * int(field(kind, "size")) // count, bits) for i in range(count)]
    if tag:
        return {
            field(member, "name"): shown(field(member, "baseType"), offset + int(field(member, "offset", 0)), bits)
            for member in items(field(kind, "elements"))
        }
    value = bits[offset]() if offset in bits else None
    assert value is None or isinstance(value, float) == (field(kind, "encoding") == "DW_ATE_float")
    return signed(value) if value is not None and field(kind, "encoding") == "DW_ATE_signed" else value


def scopes_of(location):
    scopes = [field(location, "scope")]
    while "DISubprogram" not in texts[scopes[-1]]:
        scopes.append(field(scopes[-1], "scope"))
    return scopes


def stop_at(location):
    variables, calls, call = {}, [], location
    for (variable, _), bits in described.items():
        if field(variable, "name").startswith("global."):
            variables[field(variable, "name").removeprefix("global.")] = shown(field(variable, "type"), 0, bits)
    for scope in reversed(scopes_of(location)):
        for (variable, inlined_at), bits in described.items():
            if field(variable, "scope") == scope and inlined_at == field(location, "inlinedAt"):
                variables[field(variable, "name")] = shown(field(variable, "type"), 0, bits)
    while call:
        calls.append(field(scopes_of(call)[-1], "name"))
        call = field(call, "inlinedAt")
    return int(field(location, "line")), calls, variables


def value_of(text):
    *kind, word = text.split()
    if word[0] == "%":
        return values[word]
    if word[0] == "@":
        return word
    if word in ("undef", "true", "false"):
        return {"undef": None, "true": True, "false": False}[word]
    if word.startswith("0x"):
        return struct.unpack(">d", bytes.fromhex(word[2:]))[0]
    return float(word) if "e" in word else int(word) & MASK


def address_of(text):
    constant = re.search(r"(@[\w.]+), i32 0, i32 (\d+)\)", text)
    return (constant[1], int(constant[2])) if constant else value_of(text)


def describe(line, location):
    operand, variable, expression = re.findall(r"metadata ([^,)]+)", line)
    piece = re.search(r"bit_piece, (\d+)", texts[expression])
    bits = described.setdefault((variable, field(location, "inlinedAt")), {})
    value = value_of(operand)
    if "dbg.value" in line:
        bits[int(piece[1]) if piece else 0] = lambda: value
        return
    first, *dimensions = map(int, re.findall(r"i32 (\d+)", texts[re.search(r"varlayout (!\d+)", line)[1]]))
    offsets = [first]
    for stride, count in zip(dimensions[::2], dimensions[1::2]):
        offsets = [offset + i * stride for i in range(count) for offset in offsets]
    for index, offset in enumerate(offsets):
        bits[offset] = lambda index=index: memory.get((value, index))


def compute(name, operation, rest):
    operands = rest.split(" to ")[0].split(", ")
    if operation == "call":
        if "threadId" in rest:
            return WORK_ITEM if rest.endswith("i32 0)") else 0
        assert re.search("Handle|cbufferLoad", rest), rest
        return None
    if operation == "alloca":
        return name
    if operation == "getelementptr":
        return value_of(operands[1]), *map(value_of, operands[3:])
    if operation == "load":
        return memory.get(address_of(rest.split(", align")[0]))
    if operation == "extractvalue":  # a kernel's offset
        return 0
    if operation == "bitcast":
        return same_bits(value_of(operands[0]), rest.endswith("float"))
    if operation == "icmp":
        operation = rest.split()[0]
    return OPERATIONS[operation](*map(value_of, operands))


def next_block(operation, rest):
    labels = re.findall(r"label (%[\w.]+)", rest)
    if operation == "br":
        return labels[len(labels) == 2 and not value_of(rest.split(",")[0])]
    cases = {int(case) & MASK: label for case, label in re.findall(r"i32 (-?\d+), label (%[\w.]+)", rest.split("[")[1])}
    return cases.get(value_of(rest.split(",")[0]), labels[0])


body = re.search(r"^define .*?\n(.*?)^}", listing, re.M | re.S)[1]
body = re.sub(r"\[\n(.*?)\]", lambda cases: "[" + cases[1].replace("\n", " ") + "]", body, flags=re.S)
names = ["%0", *("%" + name for name in re.findall(r"^; <label>:(\d+)", body, re.M))]
blocks = dict(zip(names, re.split(r"^; <label>.*", body, flags=re.M)))
values, memory, described, stops, lines = {}, {}, {}, [], []
for table, numbers in re.findall(r"^(@[\w.]+) = .* constant \[\d+ x i32\] \[(.*)\]", listing, re.M):
    memory.update({(table, i): value_of(number) for i, number in enumerate(numbers.split(", "))})
block, before = "%0", None
while block:
    phis = re.findall(rf"(%\d+) = phi .*?\[ ([^,]+), {before} \]", blocks[block])
    values.update({name: value_of(value) for name, value in phis})
    before, block = block, None
    for line in filter(str.strip, blocks[before].splitlines()):
        location = re.search(r"!dbg (!\d+)", line)
        name, operation, rest = re.match(r"\s*(?:(%\d+) = )?(\w+) (.*?)\s*(, ![a-z].*|;.*)?$", line).groups()[:3]
        if "@llvm.dbg" in line:
            describe(line, location[1])
            continue
        if location:
            lines.append(int(field(location[1], "line")))
        if "ufferStore" in line:
            stops.append(stop_at(location[1]))
        elif operation == "store":
            value, address = rest.split(", align")[0].split(", ", 1)
            memory[address_of(address)] = value_of(value)
        elif operation in ("br", "switch"):
            block = next_block(operation, rest)
        elif name and operation != "phi":
            values[name] = compute(name, operation, rest)

compare(source, stops, level != "-Od", lines)
