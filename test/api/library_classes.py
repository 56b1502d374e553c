"""What engines expect of a libdxcompiler.so, whose path is the argument. dxc's own passes it too."""
import ctypes as c
import struct
import sys
import unittest

from dxc_client import BLOB, PDB, UTF8, Failure, Library, Object, guid, part_kind, parts_of, unsigned, wide, words

IN_PLACE, ONLY_ROOT_SIGNATURE, ONLY_MODULE = 1, 2, 4
INVALID_ARGUMENT, DUPLICATE_PART, MISSING_PART = 0x80070057, 0x80AA0011, 0x80AA0012
FILL = b"RWBuffer<uint> Out : register(u1); [numthreads(1, 1, 1)] void main() { Out[0] = 7; }"
SHADE = b"float4 main(float4 color : COLOR) : SV_Target { return color; }"
library = Library(sys.argv.pop(1))


def compiled(source, *arguments):
    status, container, messages = library.compile(source, ["shader.hlsl", *arguments]).outcome()
    assert not status, messages
    return container


def root_signature(text):
    return parts_of(compiled(f'#define ROOT "{text}"'.encode(), "-T", "rootsig_1_1", "-E", "ROOT"))["RTS0"]


def container_of(parts):
    body = [struct.pack("<4sI", name.encode(), len(data)) + data for name, data in parts.items()]
    offsets = [32 + 4 * len(body) + sum(map(len, body[:i])) for i in range(len(body) + 1)]
    return struct.pack(f"<4s16xHHII{len(body)}I", b"DXBC", 1, 0, offsets.pop(), len(body), *offsets) + b"".join(body)


def compile_as_first(source, entry, profile, *arguments):
    compiler = library.create("first compiler")
    return compiler.get(3, library.blob(source), wide(""), wide(entry), wide(profile), *words(arguments), None, 0, None)


class Results(unittest.TestCase):
    def test_no_messages_make_an_empty_blob(self):
        self.assertEqual(compile_as_first(FILL, "main", "cs_6_0").get(5).content(), b"")
        self.assertEqual(library.compile(FILL, ["-T", "cs_6_0"]).get(5).content(), b"")

    def test_the_first_interface_embeds_debug_information(self):
        self.assertIn("ILDB", parts_of(compile_as_first(FILL, "main", "cs_6_0", "-Zi").outcome()[1]))

    def test_utf8_gets_its_terminator(self):
        text = library.blob(b"abc", UTF8).get(0, guid("3da636c9-ba71-4024-a301-30cbf125305b"))
        self.assertEqual((text.call(6, gives=c.c_char_p), text.call(7, gives=c.c_size_t)), (b"abc", 3))

    def test_a_stream_reads_a_blob(self):
        stream, read = library.utilities.get(8, library.blob(b"abcdef")), c.create_string_buffer(4)
        self.assertEqual((stream.number(3, read, 4), read.raw), (4, b"abcd"))
        self.assertEqual(stream.get(5, 1, 0, kind=c.c_uint64).value, 1)
        self.assertEqual((stream.number(3, read, 4), read.raw), (4, b"bcde"))
        self.assertEqual(stream.get(12, kind=c.c_uint64 * 10, then=[1])[2], 6)
        self.assertNotEqual(stream.call(4, read, 1, None), 0)


class Validator(unittest.TestCase):
    shader = compiled(FILL, "-T", "cs_6_0")

    def status_with(self, flags=0, **parts):
        changed = {name: data for name, data in (parts_of(self.shader) | parts).items() if data is not None}
        return library.validate(container_of(changed), flags)[0]

    def test_signs_a_copy(self):
        self.assertEqual(library.validate(unsigned(self.shader)), (0, self.shader, ""))

    def test_signs_in_place(self):
        blob = library.blob(unsigned(self.shader))
        self.assertEqual(library.create("validator").get(3, blob, IN_PLACE).number(3), 0)
        self.assertEqual(blob.content(), self.shader)

    def test_takes_bare_bitcode(self):
        self.assertEqual(library.validate(parts_of(self.shader)["DXIL"][24:], ONLY_MODULE)[0], 0)

    def test_refuses_what_is_no_shader(self):
        for content in [b"not a container at all, though it is long enough for one", self.shader[:-40]]:
            self.assertNotEqual(library.validate(content)[0], 0)
        self.assertNotEqual(self.status_with(DXIL=None), 0)

    def test_refuses_parts_that_do_not_go_with_the_code(self):
        other = parts_of(compiled(SHADE, "-T", "ps_6_0"))
        self.assertEqual(self.status_with(), 0)
        for parts in [
            {"PSV0": None},
            {"PSV0": other["PSV0"]},
            {"ISG1": other["ISG1"]},
            {"SFI0": b"\1" + bytes(7)},
            {"ABCD": b"1234"},
        ]:
            self.assertEqual(self.status_with(**parts), 0x80AA0013, parts)

    def test_refuses_code_that_breaks_a_rule(self):
        for source, profile in [
            (FILL.replace(b"(1, 1, 1)", b"(1, 1, 128)"), "cs_6_0"),
            (b"groupshared uint G[9000];" + FILL.replace(b"= 7", b"= G[Out[1]]; G[Out[2]] = 1"), "cs_6_0"),
            (FILL.replace(b"Out[0] = 7", b"for (;;) Out[0]++"), "cs_6_0"),
        ]:
            status, _, messages = library.validate(compiled(source, "-T", profile, "-Vd"))
            self.assertEqual(status, 0x80AA0009, source)
            self.assertIn("Validation failed.", messages)

    def test_holds_the_root_signature_against_the_shader(self):
        for flags in [0, ONLY_ROOT_SIGNATURE]:
            self.assertEqual(self.status_with(flags, RTS0=root_signature("DescriptorTable(UAV(u1))")), 0)
            self.assertNotEqual(self.status_with(flags, RTS0=root_signature("DescriptorTable(UAV(u2))")), 0)


class Linker(unittest.TestCase):
    TINT = b"Texture2D<float4> Table : register(t3); export float4 tint(float4 color) { return color * Table[uint2(0, 0)]; }"
    MAIN = (
        b'float4 tint(float4); [shader("pixel")] float4 shade(float4 color : COLOR) : SV_Target { return tint(color); }'
    )

    def setUp(self):
        self.linker = library.create("linker")
        for name, source in [("tint", self.TINT), ("main", self.MAIN)]:
            blob = compile_as_first(source, "", "lib_6_3", "-Qstrip_debug", "-Qstrip_reflect").get(4)
            self.assertEqual(self.linker.call(3, wide(name), blob), 0)

    def link(self, entry, profile, *names):
        return self.linker.get(4, wide(entry), wide(profile), *words(names), None, 0).outcome()

    def test_links_a_shader_and_a_library(self):
        for entry, profile in [("shade", "ps_6_3"), ("", "lib_6_3")]:
            status, linked, messages = self.link(entry, profile, "main", "tint")
            self.assertEqual((status, messages), (0, ""))
            self.assertEqual(library.validate(unsigned(linked)), (0, linked, ""))

    def test_names_what_is_missing(self):
        for entry, names, missing in [("shade", ["main"], "tint"), ("other", ["main", "tint"], "other")]:
            status, _, messages = self.link(entry, "ps_6_3", *names)
            self.assertNotEqual(status, 0)
            self.assertIn(missing, messages)

    def test_registers_a_name_once_and_only_dxil(self):
        self.assertEqual(
            self.linker.call(3, wide("main"), library.blob(compiled(self.TINT, "-T", "lib_6_3"))), INVALID_ARGUMENT
        )
        self.assertNotEqual(self.linker.call(3, wide("text"), library.blob(self.TINT)), 0)


class Builder(unittest.TestCase):
    def setUp(self):
        self.builder = library.create("builder")
        self.assertEqual(self.builder.call(3, library.blob(compiled(FILL, "-T", "cs_6_0"))), 0)

    def add(self, name, data):
        return self.builder.call(4, part_kind(name), library.blob(data))

    def test_adds_removes_and_signs(self):
        self.assertEqual([self.add("PRIV", b"mine"), self.add("PRIV", b"more")], [0, DUPLICATE_PART])
        self.assertEqual(self.add("RTS0", root_signature("DescriptorTable(UAV(u1))")), 0)
        self.assertEqual([self.builder.call(5, part_kind("STAT")) for _ in range(2)], [0, MISSING_PART])
        status, built, _ = self.builder.get(6).outcome()
        self.assertEqual(
            (status, list(parts_of(built))[-3:], parts_of(built)["PRIV"]), (0, ["DXIL", "RTS0", "PRIV"], b"mine")
        )
        self.assertEqual(library.validate(unsigned(built)), (0, built, ""))

    def test_leaves_the_code_alone(self):
        self.assertEqual([self.builder.call(5, part_kind("DXIL")), self.add("PSV0", b"1234")], [INVALID_ARGUMENT] * 2)

    def test_refuses_a_root_signature_that_lacks_a_resource(self):
        self.add("RTS0", root_signature("CBV(b0)"))
        self.assertNotEqual(self.builder.get(6).number(3), 0)


class ProgramDatabases(unittest.TestCase):
    def setUp(self):
        result = library.compile(FILL, ["fill.hlsl", "-T", "cs_6_0", "-Zi", "-D", "SIZE=4", "-O1"])
        self.pdb, self.parts = result.get(7, PDB, guid(BLOB), then=[None]), parts_of(result.get(4).content())

    def test_the_second_interface(self):
        reader = library.create("pdb reader")

        def text(*call):
            return reader.get(*call).call(6, gives=c.c_wchar_p)

        self.assertEqual(reader.call(3, self.pdb), 0)
        self.assertEqual((reader.number(4), reader.get(5, 0).content().rstrip(b"\0")), (1, FILL))
        self.assertEqual([text(6, 0), text(17), text(18), text(19)], ["./fill.hlsl", "cs_6_0", "main", "./fill.hlsl"])
        self.assertEqual([text(16, i) for i in range(reader.number(15))], ["SIZE=4"])
        self.assertLess({"-Zi", "-O1"}, {text(10, i) for i in range(reader.number(9))} | {""})
        self.assertEqual(reader.get(20).content(), self.parts["HASH"])
        self.assertEqual(text(21), self.parts["HASH"][4:].hex() + ".pdb")
        self.assertEqual(reader.call(26, gives=c.c_bool), True)
        self.assertRaises(Failure, text, 6, 1)

    def test_the_first_interface(self):
        reader = library.create("first pdb reader")
        self.assertEqual(reader.call(3, self.pdb), 0)
        profile = reader.get(15).value
        self.assertEqual(
            (c.wstring_at(profile), c.c_uint32.from_address(profile - 4).value), ("cs_6_0", 6 * c.sizeof(c.c_wchar))
        )
        self.assertNotEqual(reader.call(3, library.blob(FILL)), 0)

    def test_the_contents(self):
        container = Object()
        identity = library.utilities.get(15, self.pdb, then=[c.byref(container)])
        self.assertEqual(identity.content(), self.parts["HASH"][4:])
        self.assertIn("ILDB", parts_of(container.content()))


unittest.main()
