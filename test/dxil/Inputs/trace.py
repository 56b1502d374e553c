"""trace.py LISTING [SEEDS]: runs one thread of each node and ray generation shader in a DXIL listing.

No device here runs these stages. So this prints each entry point's properties, and then all that a device would see:
each operation that has an effect, and the values written to records and resources, by their byte offsets. What the
thread reads follows from a seed and from where it reads, so two compilers' listings give the same lines if they
mean the same. With the seed 0, a record's field holds its own byte offset.
"""
import math
import re
import struct
import sys
import zlib

TOKEN = re.compile(r'[%@!]?"[^"]*"|[%@!#]?[-\w.$+]+|\S')
SKIPPED = set("fast nsw nuw exact inbounds nonnull volatile tail reassoc nnan ninf nsz arcp contract afn".split())
NATIVE_16_BITS = 23
FLOATS = {"half": "e", "float": "f", "double": "d"}
MATH = {
    6: abs,
    7: lambda x: min(x, 1) if x > 0 else 0,
    12: math.cos,
    13: math.sin,
    21: lambda x: 2**x,
    22: lambda x: x - math.floor(x),
    23: lambda x: math.log2(x) if x else -math.inf,
    24: math.sqrt,
    25: lambda x: 1 / math.sqrt(x) if x else math.inf,
    26: round,
    27: math.floor,
    28: math.ceil,
    29: math.trunc,
    31: lambda x: bin(x).count("1"),
    35: max,
    36: min,
    37: lambda a, b: max(a, b, key=lambda x: signed(x, 32)),
    38: lambda a, b: min(a, b, key=lambda x: signed(x, 32)),
    39: max,
    40: min,
    **dict.fromkeys([46, 48, 49], lambda a, b, c: a * b + c),
    **dict.fromkeys([54, 55, 56], lambda *v: sum(a * b for a, b in zip(v, v[len(v) // 2 :]))),
}
BINARY = {
    "add": lambda a, b: a + b,
    "sub": lambda a, b: a - b,
    "mul": lambda a, b: a * b,
    "div": lambda a, b: a / b if b else math.inf * a,
    "rem": lambda a, b: math.fmod(a, b) if b and math.isfinite(a) else math.nan,
    "and": lambda a, b: a & b,
    "or": lambda a, b: a | b,
    "xor": lambda a, b: a ^ b,
    "shl": lambda a, b: a << b,
    "lshr": lambda a, b: a >> b,
    "ashr": lambda a, b: a >> b,
    "udiv": lambda a, b: a // b if b else -1,
    "urem": lambda a, b: a % b if b else -1,
    "sdiv": lambda a, b: int(a / b) if b else -1,
    "srem": lambda a, b: int(math.fmod(a, b)) if b else -1,
    "xchg": lambda a, b: b,
    **dict.fromkeys(["max", "umax"], max),
    **dict.fromkeys(["min", "umin"], min),
}
HAVE_EFFECTS = re.compile(
    r"barrier|allocateNode|increment|outputComplete|finished|reorder|Trace|Invoke|callShader", re.I
)


def signed(value, bits):
    return value - (value >> (bits - 1) << bits)


def fit(kind, value):
    if isinstance(kind, list):
        return list(map(fit, kind, value))
    if kind not in FLOATS:
        return int(value) % 2 ** int(kind[1:])
    try:
        return struct.unpack(FLOATS[kind], struct.pack(FLOATS[kind], value))[0]
    except OverflowError:
        return math.inf * value


def reinterpret(kind, value):
    if (kind in FLOATS) == isinstance(value, float) or not isinstance(value, (int, float)):
        return value
    size = struct.calcsize(FLOATS[kind]) if kind in FLOATS else int(kind[1:]) // 8
    real, whole = {2: "eH", 4: "fI", 8: "dQ"}[size]
    return struct.unpack(real if kind in FLOATS else whole, struct.pack(whole if kind in FLOATS else real, value))[0]


def show(value):
    if isinstance(value, (list, tuple)):
        return "(" + ", ".join(map(show, value)) + ")"
    return f"{value + 0.0:.4g}" if isinstance(value, float) else str(value)


class Listing:
    def __init__(self, text):
        self.structs, self.functions, self.tables = {}, {}, {}
        self.metadata = dict(re.findall(r"^(!\S+) = (?:distinct )?!\{(.*)\}$", text, re.M))
        library = self.node("!dx.entryPoints")[0][4]
        self.has_wide_halves = not (library[0] == "0" and int(library[1]) >> NATIVE_16_BITS & 1)
        for name, body in re.findall(r"^(%.+?) = type (\{.*\})$", text, re.M):
            self.structs[name] = self.read_type(TOKEN.findall(body))
        for name, rest in re.findall(r"^(@.+?) = .*?(?:constant|global) (\[.*\] \[.*\])", text, re.M):
            self.tables[name] = TOKEN.findall(rest)
        for name, body in re.findall(r"^define void (@[^(\n]+)\(\).*?\{\n(.*?)^\}", text, re.M | re.S):
            body = re.sub(r"^; <label>:(\d+)", r"\1:", body, flags=re.M)
            body = re.sub(r"\n\s+(i\d+ -?\d+, label \S+|\])", r" \1", body)
            lines = [
                [word for word in TOKEN.findall(line.split(" ; ")[0]) if word not in SKIPPED]
                for line in body.splitlines()
            ]
            self.functions[name] = [line for line in lines if line]

    def read_type(self, words):
        """A scalar's name, "ptr", a struct's name, or a list of the members' types."""
        kind = words.pop(0)
        if kind in "[<":
            count, _ = int(words.pop(0)), words.pop(0)
            kind = [self.read_type(words)] * count
            words.pop(0)
        elif kind == "{":
            kind = []
            while words[0] != "}":
                kind.append(self.read_type(words))
                del words[: words[0] == ","]
            words.pop(0)
        while words and words[0] in ("*", "addrspace"):
            del words[: 4 if words[0] == "addrspace" else 1]
            kind = "ptr"
        return kind

    def members(self, kind):
        return (
            kind
            if isinstance(kind, list)
            else None
            if "Handle" in kind or "HitObject" in kind
            else self.structs.get(kind)
        )

    def layout(self, kind):
        """The size, the alignment and the members' offsets."""
        if self.members(kind) is None:
            size = {"i64": 8, "double": 8}.get(kind, 2 if kind in ("i16", "half") and not self.has_wide_halves else 4)
            return size, size, []
        end, alignment, offsets = 0, 1, []
        for member in self.members(kind):
            size, own, _ = self.layout(member)
            offsets.append(end + -end % own)
            end, alignment = offsets[-1] + size, max(alignment, own)
        return end + -end % alignment, alignment, offsets

    def node(self, name):
        items = [item.strip() for item in re.findall(r'(?:"[^"]*"|[^,])+', self.metadata[name])]
        return [
            self.node(item) if item in self.metadata else re.sub(r"^(i\d+|ptr|void \(\)\*) |^!", "", item)
            for item in items
        ]

    def entries(self):
        for entry in sorted(self.node("!dx.entryPoints")[1:], key=lambda entry: entry[1]):
            tags = dict(zip(entry[4][::2], entry[4][1::2]))
            tags.pop("5", None)  # dxc repeats the library's automatic binding space
            if tags.get("8") in ("7", "15"):
                yield entry[0], tags


class Thread:
    def __init__(self, listing, seed):
        self.listing, self.seed = listing, seed
        self.values, self.memory, self.written, self.effects = {}, {}, {}, 0
        for name, words in listing.tables.items():
            self.store((name, 0), *self.typed(list(words)))

    def given(self, kind, *source):
        if self.listing.members(kind) is not None:
            return [self.given(member, *source, i) for i, member in enumerate(self.listing.members(kind))]
        if kind not in FLOATS and kind[0] != "i":
            return source
        return fit(
            kind,
            zlib.crc32(show([self.seed, source]).encode()) // 7 % (2 if kind == "i1" else 61 if kind in FLOATS else 3),
        )

    def load(self, address, kind):
        place, offset = address
        if self.listing.members(kind) is not None:
            parts = zip(self.listing.layout(kind)[2], self.listing.members(kind))
            return [self.load((place, offset + at), member) for at, member in parts]
        if address in self.memory:
            return reinterpret(kind, self.memory[address])
        if "Handle" in kind or kind.startswith(('%"class', "%struct")):
            return re.sub(r'^@"?(\\01\?)?(\w+).*', r"\2", place), offset
        if isinstance(place, str):
            return self.value(kind, ["undef"])
        return self.given(kind, place, offset) if self.seed else fit(kind, offset)

    def store(self, address, kind, value):
        place, offset = address
        if self.listing.members(kind) is not None:
            for at, member, part in zip(self.listing.layout(kind)[2], self.listing.members(kind), value):
                self.store((place, offset + at), member, part)
            return
        self.memory[address] = value
        if not isinstance(place, str):
            self.written[address] = value

    def report(self, *effect):
        for (place, offset), value in sorted(self.written.items(), key=lambda item: (show(item[0][0]), item[0][1])):
            print(f"  {show(place)} + {offset} = {show(value)}")
        self.written, self.effects = {}, self.effects + 1
        print(" ", *map(show, effect))

    def typed(self, words):
        kind = self.listing.read_type(words)
        value = self.value(kind, words)
        del words[: words[:1] == [","]]
        return kind, value

    def value(self, kind, words):
        word, members = words.pop(0), self.listing.members(kind)
        if word in ("undef", "poison", "zeroinitializer"):
            return [self.value(member, [word]) for member in members] if members else 0.0 if kind in FLOATS else 0
        if word in "{[<":
            parts = [self.typed(words)[1] for _ in members]
            words.pop(0)
            return parts
        if word == "getelementptr":
            words.pop(0)
            address = self.address(words)
            words.pop(0)
            return address
        if word[0] in "%@":
            return self.values[word] if word[0] == "%" else (word, 0)
        if word.startswith("0x"):
            return reinterpret("half" if word[2] == "H" else "double", int(word.lstrip("0xH") or "0", 16))
        return fit(kind, float(word) if kind in FLOATS else {"true": 1, "false": 0}.get(word, word))

    def address(self, words):
        kind = self.listing.read_type(words)
        words.pop(0)
        place, offset = self.typed(words)[1]
        offset += self.typed(words)[1] * self.listing.layout(kind)[0]
        while words and words[0][0] not in ")!":
            index, members = self.typed(words)[1], self.listing.members(kind)
            kind, offsets = members[min(index, len(members) - 1)], self.listing.layout(kind)[2]
            offset += offsets[index] if index < len(offsets) else index * self.listing.layout(kind)[0]
        return place, offset

    def exchange_payload(self, name, operands):
        """The operation reads the payload, writes it, or both."""
        kind, address = "%" + name.partition(".")[2], operands[-1]
        kind = kind if kind in self.listing.structs else f'%"{kind[1:]}"'
        operands[-1] = "out" if "_Attributes" in name else self.load(address, kind)
        if "WithAttrs" not in name:
            self.store(address, kind, self.given(kind, operands))

    def access_buffer(self, kind, name, resource, operands):
        """Gives each component of a buffer or a texture a place of its own."""
        count = 3 if name.startswith("texture") else 2
        coordinate = operands[name == "textureLoad" :][:count]
        is_raw = name.startswith("raw")
        place = (resource, coordinate[0]) if is_raw else (resource, *coordinate)
        addresses = [(place, coordinate[1] * is_raw + 4 * i) for i in range(4)]
        if name.endswith("Load"):
            return [self.load(address, self.listing.members(kind)[0]) for address in addresses] + [0]
        for i, address in enumerate(addresses):
            if operands[count + 4] >> i & 1:
                self.store(address, "i32", operands[count + i])
        return None

    def call(self, words):
        kind, callee, operands = self.listing.read_type(words), words.pop(0).strip('@"'), []
        if not callee.startswith("dx.op."):
            return None
        words.pop(0)
        while words[0] != ")":
            operands.append(self.typed(words)[1])
        opcode, name = operands.pop(0), callee.split(".")[2]
        if opcode in MATH:
            try:
                return fit(kind, MATH[opcode](*operands))
            except (ValueError, OverflowError):
                return math.nan
        if name in ("createHandleForLib", "annotateHandle"):
            return operands[0]
        if name.startswith("annotateNode"):
            return (*operands[0], *operands[1])
        if name == "getNodeRecordPtr":
            return (*operands[0], operands[1]), 0
        if re.fullmatch(r"(rawBuffer|buffer|texture)(Load|Store)", name):
            return self.access_buffer(kind, name, operands[0], operands[1:])
        if name == "rawBufferVectorStore":
            return self.store((tuple(operands[:2]), operands[2]), ["i32"] * len(operands[3]), operands[3])
        if ".struct." in callee:
            self.exchange_payload(callee[len("dx.op.") :], operands)
        if HAVE_EFFECTS.search(name) or name.startswith("atomic"):
            self.report(name, *operands)
            name, operands = ("records" if opcode == 238 else name), [self.effects]
        return None if kind == "void" else self.given(kind, name, *([] if "Node" in kind else [opcode]), *operands)

    def compare(self, words):
        predicate = words.pop(0)
        kind, left = self.typed(words)
        right = self.value(kind, words)
        if predicate[0] == "s":
            left, right = signed(left, int(kind[1:])), signed(right, int(kind[1:]))
        if left != left or right != right:
            return int(predicate[0] == "u")
        order = {"eq": left == right, "ne": left != right, "lt": left < right, "le": left <= right, "gt": left > right}
        return int({**order, "ge": left >= right, "rd": True, "no": False}[predicate[-2:]])

    def convert(self, op, words):
        source, value = self.typed(words)
        kind = self.listing.read_type(words[1:])
        if op == "bitcast":
            return reinterpret(kind, value)
        if op.startswith("fpto"):
            low = -(2 ** (int(kind[1:]) - 1)) * (op == "fptosi")
            value = 0 if value != value else min(max(value, low), low + 2 ** int(kind[1:]) - 1)
        return fit(kind, signed(value, int(source[1:])) if op in ("sext", "sitofp") else value)

    def update(self, op, words):
        operation = words.pop(0) if op == "atomicrmw" else None
        (_, address), (kind, operand) = self.typed(words), self.typed(words)
        old = self.load(address, kind)
        new = (
            fit(kind, BINARY[operation](old, operand)) if operation else self.typed(words)[1] if old == operand else old
        )
        self.store(address, kind, new)
        if not isinstance(address[0], str):
            self.report(operation or op, address)
        return old if operation else [old, int(old == operand)]

    def compute(self, op, words):
        if op == "call":
            return self.call(words)
        if op == "getelementptr":
            return self.address(words)
        if op in ("icmp", "fcmp"):
            return self.compare(words)
        if op in ("atomicrmw", "cmpxchg"):
            return self.update(op, words)
        if op == "load":
            kind = self.listing.read_type(words)
            return self.load(self.typed(words[1:])[1], kind)
        if "to" in words:
            return self.convert(op, words)
        kind, first = self.typed(words)
        if op == "store":
            return self.store(self.typed(words)[1], kind, first)
        if op == "select":
            return [self.typed(words)[1], self.typed(words)[1]][not first]
        if op.startswith("extract"):
            return first[int(words[0]) if op == "extractvalue" else self.typed(words)[1]]
        if op == "insertelement":
            (_, part), (_, index) = self.typed(words), self.typed(words)
            return first[:index] + [part] + first[index + 1 :]
        second = self.value(kind, words)
        if op == "shufflevector":
            return [(first + second)[i] for i in self.typed(words[1:])[1]]
        if isinstance(kind, list):
            return fit(kind, map(BINARY[op.removeprefix("f")], first, second))
        if op in ("sdiv", "srem", "ashr"):
            first, second = signed(first, int(kind[1:])), signed(second, int(kind[1:]))
        return fit(kind, BINARY[op.removeprefix("f")](first, second))

    def branch(self, op, words):
        targets = [words[i + 1] for i, word in enumerate(words) if word == "label"]
        if len(targets) == 1:
            return targets[0]
        kind, value = self.typed(words)
        cases = [fit(kind, words[i + 1]) for i, word in enumerate(words) if word == kind] if op == "switch" else [0]
        return targets[cases.index(value) + 1 if value in cases else 0]

    def run(self, lines, most_steps=200000):
        labels = {"%" + line[0]: i for i, line in enumerate(lines) if line[1:] == [":"]}
        at, block, before, merged = 0, None, None, {}
        for _ in range(most_steps):
            words, at = list(lines[at]), at + 1
            name = words[0] if words[1:2] == ["="] else None
            op, words = (words[2], words[3:]) if name else (words[0], words[1:])
            if op == "phi":
                kind = self.listing.read_type(words)
                end = next(
                    i
                    for i, word in enumerate(words)
                    if word == "]" and (words[i - 1] == before or words[i - 1] not in labels and not before)
                )
                start = max(i for i in range(end) if words[i] == "[")
                merged[name] = self.value(kind, words[start + 1 :])
                continue
            self.values.update(merged)
            merged = {}
            if op in ("ret", "unreachable"):
                return self.report("end")
            if op in ("br", "switch"):
                before, block = block, self.branch(op, words)
                at = labels[block] + 1
            elif words != [":"]:
                self.values[name] = (name, 0) if op == "alloca" else self.compute(op, words)
        return print("  still running")


if __name__ == "__main__":
    with open(sys.argv[1], encoding="utf-8") as file:
        listing = Listing(file.read())
    for function, tags in listing.entries():
        print(function, show([[tag, tags[tag]] for tag in tags]))
        for seed in range(int(sys.argv[2]) if len(sys.argv) > 2 else 1):
            print(f" seed {seed}")
            Thread(listing, seed).run(listing.functions[function])
