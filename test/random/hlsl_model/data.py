"""HLSL's types, and where Direct3D puts their numbers. A value is the flat list of its scalars, a matrix row by row."""
import struct
from dataclasses import dataclass

# The code of each scalar for struct.pack.
CODES = {
    "bool": "I", "int": "i", "uint": "I", "int16_t": "h", "uint16_t": "H", "int64_t": "q", "uint64_t": "Q",
    "half": "e", "float": "f", "double": "d",
}  # fmt: skip
FLOATS = ("half", "float", "double")
ROW = 16


def size_of(kind):
    return struct.calcsize(CODES[kind])


def wrap(kind, value, bits=0):
    """What a scalar or a bit-field holds of a whole number. Floats hold only small ones, and so are exact."""
    if kind in FLOATS:
        return value
    if kind == "bool":
        return int(value != 0)
    bits = bits or 8 * size_of(kind)
    value &= (1 << bits) - 1
    return value - (1 << bits) if kind[0] == "i" and value >> (bits - 1) else value


@dataclass(frozen=True)
class Number:
    kind: str
    columns: int = 1
    rows: int = 1  # a matrix has at least 2 of each
    orientation: str = ""
    bits: int = 0  # of a bit-field

    @property
    def count(self):
        return self.rows * self.columns

    @property
    def name(self):
        shape = f"{self.rows}x{self.columns}" if self.rows > 1 else self.columns if self.columns > 1 else ""
        return f"{self.kind}{shape}"

    def of(self, kind):
        return Number(kind, self.columns, self.rows)

    def leaves(self):
        return [Number(self.kind, bits=self.bits)] * self.count

    def declare(self, name):
        return f"{self.orientation} {self.name} {name}{f' : {self.bits}' if self.bits else ''}".strip()


@dataclass(frozen=True)
class Array:
    element: object
    length: int

    def leaves(self):
        return self.element.leaves() * self.length

    def declare(self, name):
        return self.element.declare(f"{name}[{self.length}]")


@dataclass(frozen=True)
class Struct:
    name: str
    members: tuple  # member i is called mI

    def leaves(self):
        return [leaf for member in self.members for leaf in member.leaves()]

    def declare(self, name):
        return f"{self.name} {name}"

    def define(self):
        members = " ".join(member.declare(f"m{i}") + ";" for i, member in enumerate(self.members))
        return f"struct {self.name} {{ {members} }};"


def round_up(offset, alignment):
    return -(-offset // alignment) * alignment


def alignment_of(type):
    return max(size_of(leaf.kind) for leaf in type.leaves())


def place(type, offset, in_rows):
    """Puts a value at or after `offset`, in a constant buffer's rows or else packed as in a structured buffer.

    Returns the position of each scalar in bits, and the offset of the end.
    """
    offset = round_up(offset, alignment_of(type))
    if isinstance(type, Number) and type.rows == 1:
        size = size_of(type.kind)
        if in_rows and offset % ROW + size * type.count > ROW:
            offset = round_up(offset, ROW)
        return [8 * (offset + size * i) for i in range(type.count)], offset + size * type.count
    if isinstance(type, Number):
        if type.orientation == "row_major":
            return place(Array(Number(type.kind, type.columns), type.rows), offset, in_rows)
        by_columns, end = place(Array(Number(type.kind, type.rows), type.columns), offset, in_rows)
        return [by_columns[c * type.rows + r] for r in range(type.rows) for c in range(type.columns)], end
    positions, start = [], ROW if in_rows else 1
    if isinstance(type, Array):
        for _ in range(type.length):
            more, offset = place(type.element, round_up(offset, start), in_rows)
            positions += more
        return positions, offset
    offset, free_bits = round_up(offset, start), 0
    for member in type.members:
        bits = getattr(member, "bits", 0)
        if 0 < bits <= free_bits:
            positions.append(8 * offset - free_bits)
        else:
            more, offset = place(member, offset, in_rows)
            positions += more
            free_bits = 8 * size_of(member.kind) if bits else 0
        free_bits -= bits
    return positions, offset if in_rows else round_up(offset, alignment_of(type))


def pack(type, values, in_rows=False):
    positions, end = place(type, 0, in_rows)
    whole = 0
    for leaf, position, value in zip(type.leaves(), positions, values, strict=True):
        bits = int.from_bytes(struct.pack(CODES[leaf.kind], value), "little")
        whole |= (bits & (1 << leaf.bits) - 1 if leaf.bits else bits) << position
    return whole.to_bytes(round_up(end, ROW if in_rows else 1), "little")


def unpack(type, data):
    whole, values = int.from_bytes(data, "little"), []
    for leaf, position in zip(type.leaves(), place(type, 0, False)[0]):
        size = size_of(leaf.kind)
        (value,) = struct.unpack(CODES[leaf.kind], (whole >> position & (1 << 8 * size) - 1).to_bytes(size, "little"))
        values.append(wrap(leaf.kind, value, leaf.bits) if leaf.bits else value)
    return values
