"""part.py CONTAINER NAME: prints one part's bytes in hexadecimal, or the names of all parts without NAME."""
import struct
import sys

with open(sys.argv[1], "rb") as file:
    data = file.read()
(count,) = struct.unpack_from("<I", data, 28)
parts = {}
for offset in struct.unpack_from(f"<{count}I", data, 32):
    name, size = struct.unpack_from("<4sI", data, offset)
    parts[name.decode()] = data[offset + 8 : offset + 8 + size]
print(" ".join(parts[name].hex() for name in sys.argv[2:]) if sys.argv[2:] else " ".join(parts))
