"""Fails unless two containers have the same DXIL part, or two SPIR-V modules the same instructions in functions."""
import struct
import sys
from pathlib import Path

EXTENDED_IMPORT, EXTENDED, FUNCTION = 11, 12, 54


def dxil_part(data):
    for offset in struct.unpack_from(f"{data[28]}I", data, 32):
        name, size = struct.unpack_from("4sI", data, offset)
        if name == b"DXIL":
            return data[offset : offset + 8 + size]
    return None


def spirv_code(data):
    """Each instruction's opcode and length, since ids differ."""
    words, at, code, debug_set = struct.unpack(f"{len(data) // 4}I", data), 5, [], None
    while at < len(words):
        opcode = words[at] & 0xFFFF
        if opcode == EXTENDED_IMPORT and data.startswith(b"NonSemantic.Shader", at * 4 + 8):
            debug_set = words[at + 1]
        if (code or opcode == FUNCTION) and not (opcode == EXTENDED and words[at + 3] == debug_set):
            code.append(words[at])
        at += words[at] >> 16
    return code


def code_of(path):
    data = Path(path).read_bytes()
    return dxil_part(data) if data.startswith(b"DXBC") else spirv_code(data)


if __name__ == "__main__":
    first, second = map(code_of, sys.argv[1:])
    assert first and first == second
