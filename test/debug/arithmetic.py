"""The arithmetic that the interpreters share, by LLVM's names. Integers are unsigned and have 32 bits."""
import operator
import struct

MASK = 0xFFFFFFFF


def signed(number):
    return number - (number >> 31 << 32)


def same_bits(value, is_float):
    if value is None:
        return None
    return struct.unpack("f" if is_float else "I", struct.pack("f" if isinstance(value, float) else "I", value))[0]


def wrapping(operation):
    return lambda *operands: operation(*operands) & MASK


def with_signs(operation):
    return lambda *operands: operation(*map(signed, operands))


OPERATIONS = {
    **{name: wrapping(getattr(operator, name)) for name in ["add", "sub", "mul", "xor"]},
    **{"f" + name: getattr(operator, name) for name in ["add", "sub", "mul"]},
    **{"u" + name: getattr(operator, name) for name in ["lt", "le", "gt", "ge"]},
    **{"s" + name: with_signs(getattr(operator, name)) for name in ["lt", "le", "gt", "ge"]},
    "eq": operator.eq,
    "ne": operator.ne,
    "and": operator.and_,
    "or": operator.or_,
    "shl": wrapping(operator.lshift),
    "lshr": operator.rshift,
    "ashr": wrapping(with_signs(operator.rshift)),
    "zext": int,
    "sitofp": with_signs(float),
    "uitofp": float,
    "fptosi": wrapping(int),
    "select": lambda condition, first, second: first if condition else second,
}
