"""Calls a libdxcompiler.so, Kiln's or dxc's, as an engine does. A method is named by its slot in the interface."""
import ctypes as c
import struct
import uuid

UTF8 = 65001
OBJECT, ERRORS, PDB = 1, 2, 3
CLASSES = {
    "compiler": ("73e22d93-e6ce-47f3-b5bf-f0664f39c1b0", "228b4687-5a6a-4730-900c-9702b2203f54"),
    "first compiler": ("73e22d93-e6ce-47f3-b5bf-f0664f39c1b0", "8c210bf3-011f-4422-8d70-6f9acb8db617"),
    "utilities": ("6245d6af-66e0-48fd-80b4-4d271796748c", "4605c4cb-2019-492a-ada4-65f20bb7d67f"),
    "validator": ("8ca3e215-f728-4cf3-8cdd-88af917587a1", "a6e82bd2-1fd7-4826-9811-2857e797f49a"),
    "linker": ("ef6a8087-b0ea-4d56-9e45-d07e1a8b7806", "f1b5be2a-62dd-4327-a1c2-42ac1e1e78e6"),
    "builder": ("94134294-411f-4574-b4d0-8741e25240d2", "334b1f50-2292-4b35-99a1-25588d8c17fe"),
    "first pdb reader": ("54621dfb-f2ce-457e-ae8c-ec355faeec7c", "e6c9647e-9d6a-4c3b-b94c-524b5a6c343d"),
    "pdb reader": ("54621dfb-f2ce-457e-ae8c-ec355faeec7c", "4315d938-f369-4f93-95a2-252017cc3807"),
}
RESULT, BLOB = "58346cda-dde7-4497-9461-6f87af5e0659", "8ba5fb08-5195-40e2-ac58-0d989c3a0102"


def guid(text):
    return c.create_string_buffer(uuid.UUID(text).bytes_le, 16)


def wide(text):
    return c.create_unicode_buffer(text)


def words(texts):
    return (c.c_wchar_p * len(texts))(*texts), len(texts)


def part_kind(name):
    return int.from_bytes(name.encode(), "little")


def parts_of(container):
    offsets = struct.unpack_from(f"<{struct.unpack_from('<I', container, 28)[0]}I", container, 32)
    heads = [(at, *struct.unpack_from("<4sI", container, at)) for at in offsets]
    return {name.decode(): container[at + 8 : at + 8 + size] for at, name, size in heads}


def unsigned(container):
    return container[:4] + bytes(16) + container[20:]


class Buffer(c.Structure):
    _fields_ = [("data", c.c_char_p), ("size", c.c_size_t), ("code_page", c.c_uint32)]


class Failure(Exception):
    """Holds an HRESULT."""


class Object(c.c_void_p):
    def call(self, slot, *arguments, gives=c.c_uint32):
        table = c.cast(self, c.POINTER(c.POINTER(c.c_void_p)))[0]
        return c.CFUNCTYPE(gives, *[c.c_void_p] * (len(arguments) + 1))(table[slot])(self, *arguments)

    def get(self, slot, *arguments, kind=None, then=()):
        """What the method writes through the pointer that follows `arguments`."""
        result = (kind or Object)()
        if status := self.call(slot, *arguments, c.byref(result), *then):
            raise Failure(status)
        return result

    def number(self, slot, *arguments):
        return self.get(slot, *arguments, kind=c.c_uint32).value

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.call(2)

    def content(self):
        return c.string_at(self.call(3, gives=c.c_void_p), self.call(4, gives=c.c_size_t))

    def outcome(self):
        """Of an IDxcOperationResult, which it releases: the status, the product and the messages."""
        with self:
            blobs = [self.get(4), self.get(5)]
            product, messages = (blob.content() if blob else b"" for blob in blobs)
            for blob in filter(None, blobs):
                blob.call(2)
            return self.number(3), product, messages.rstrip(b"\0").decode(errors="replace")


class Library:
    def __init__(self, path):
        self.functions = c.CDLL(str(path))
        self.utilities = self.create("utilities")

    def create(self, name):
        made = Object()
        if status := self.functions.DxcCreateInstance(*map(guid, CLASSES[name]), c.byref(made)):
            raise Failure(status)
        return made

    def blob(self, content, code_page=0):
        return self.utilities.get(6, content, len(content), code_page)

    def compile(self, source, arguments):
        """An IDxcResult. Included files come from the disk."""
        with self.create("compiler") as compiler, self.utilities.get(9) as includes:
            return compiler.get(
                3, c.byref(Buffer(source, len(source), UTF8)), *words(arguments), includes, guid(RESULT)
            )

    def validate(self, content, flags=0):
        with self.create("validator") as validator, self.blob(content) as blob:
            return validator.get(3, blob, flags).outcome()

    def reflect(self, container, interface):
        return self.utilities.get(13, c.byref(Buffer(container, len(container))), guid(interface))
