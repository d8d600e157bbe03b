"""Windows PDBs, from the fixtures that windows_pdbs.py builds and from damaged copies of those."""

import re
import shutil
import struct

from debugging import debug, frames, variables
from support import (
    ILASM, ILDASM, TestCase, disassemble, dotnet, ilk, line_of, round_trip, run, without_layout,
)
from windows_pdbs import FIXTURES, MAGIC, SOURCES, differences, fixture

PROGRAMS = {"CSharp": SOURCES / "Records.cs", "Basic": SOURCES / "Records.vb"}
BLOCK = 512
INFO_STREAM, DBI_STREAM = 1, 3


def blocks_for(size, block=BLOCK):
    return -(-size // block)


def read_streams(data):
    block, _, _, size, _, block_map = struct.unpack_from("<6I", data, len(MAGIC))

    def gather(numbers, offset, size):
        listed = struct.unpack_from(f"<{blocks_for(size, block)}I", numbers, offset)
        return b"".join(data[each * block:(each + 1) * block] for each in listed)[:size]

    directory = gather(data, block_map * block, size)
    (count,) = struct.unpack_from("<I", directory)
    streams, offset = [], 4 + 4 * count
    for size in struct.unpack_from(f"<{count}i", directory, 4):
        streams.append(bytearray(gather(directory, offset, max(size, 0))))
        offset += 4 * blocks_for(max(size, 0), block)
    return streams


def write_streams(streams, block=BLOCK):
    """A Windows PDB in which the blocks of each stream run backwards."""
    blocks = [b""]

    def store(content):
        parts = [content[start:start + block] for start in range(0, len(content), block)]
        blocks.extend(reversed(parts))
        return struct.pack(f"<{len(parts)}I", *[len(blocks) - 1 - n for n in range(len(parts))])

    sizes = struct.pack(f"<{len(streams) + 1}I", len(streams), *map(len, streams))
    directory = sizes + b"".join(map(store, streams))
    block_map = store(store(directory))
    blocks[0] = MAGIC + struct.pack("<5I", block, 1, len(blocks), len(directory), 0) + block_map
    return b"".join(bytes(each).ljust(block, b"\0") for each in blocks)


class WithFixture(TestCase):
    def setUp(self):
        super().setUp()
        self.assembly = fixture("CSharp", self.folder / "in")
        self.pdb = self.assembly.with_suffix(".pdb")


class Reading(WithFixture):
    def assert_has_lines(self, text, *lines):
        stripped = [line.strip() for line in text.splitlines()]
        for line in lines:
            self.assertIn(line, stripped)

    def test_the_text_is_that_of_the_portable_build(self):
        for name in PROGRAMS:
            with self.subTest(name):
                windows = FIXTURES / "windows" / f"{name}.dll"
                portable = FIXTURES / "portable" / f"{name}.dll"
                self.assertTrue(windows.with_suffix(".pdb").read_bytes().startswith(MAGIC))
                self.assertEqual(differences(portable, windows), [])

    def test_what_csharp_records(self):
        text = disassemble(self.assembly, self.folder)
        self.assert_has_lines(
            text.read_text(encoding="utf-8"),
            "//# const Tiny = int8(0xFD)",
            '//# const Text = "naïve"',
            "//# const NoText = string(nullref)",
            "//# const Day = int32(0x00000005) enum [System.Runtime]System.DayOfWeek",
            "//# const Unknown = nullref with dynamic (01 )",
            '//# local pair with tuplenames { "left", "right" }',
            "//# yield 1",
            "//# hoist 1",
            "//# imports 1 { assemblyalias 'Terminal' System.Console }",
        )
        files = [path.read_bytes() for path in (self.folder / "CSharp.il.d").iterdir()]
        self.assertIn(PROGRAMS["CSharp"].read_bytes(), files)
        self.assertIn("https://example.com/*", text.read_text(encoding="utf-8") + str(files))

    def test_ildasm_has_lines_and_source(self):
        text = run(ILDASM, "-linenum", "-source", self.assembly).stdout
        number = line_of(PROGRAMS["CSharp"], "@add")
        self.assertRegex(text, rf"\.line {number},{number} : 17,37")
        self.assertIn("total += captured();", text)

    def test_check_reports_the_line(self):
        """The `add` of `before + a` becomes a `ret`, which must not stand in a `try`."""
        image = self.assembly.read_bytes()
        (match,) = re.finditer(rb"(?s)\x02\x7b...\x04\x02\x7b...\x04\x58", image)
        self.assembly.write_bytes(image[:match.end() - 1] + b"\x2a" + image[match.end():])
        result = ilk("check", self.assembly, status=1, merge=True)
        number = line_of(PROGRAMS["CSharp"], "@resumed")
        self.assertRegex(result.stdout, rf"Records.cs[:(]{number}\b")

    def test_the_blocks_may_have_any_size_and_order(self):
        expected = without_layout(ilk("dis", self.assembly).stdout.encode())
        streams = read_streams(self.pdb.read_bytes())
        for block in (512, 4096):
            self.pdb.write_bytes(write_streams(streams, block))
            self.assertEqual(without_layout(ilk("dis", self.assembly).stdout.encode()), expected)

    def test_a_source_indexer_may_raise_the_age_in_the_info_stream(self):
        streams = read_streams(self.pdb.read_bytes())
        streams[INFO_STREAM][8] += 1
        self.pdb.write_bytes(write_streams(streams))
        self.assertIn("//# local pair", ilk("dis", self.assembly).stdout)


class Debugging(WithFixture):
    def test_csharp(self):
        number = line_of(PROGRAMS["CSharp"], "@resumed")
        result = debug(self.assembly, f"break Records.cs:{number}", "run", "info locals", "bt 1")
        self.assertEqual(variables(result), ["before = 1"])
        self.assertRegex(frames(result)[0], rf"Records.AddLater\(a = 0\) at Records.cs:{number}$")
        self.assertIn("return before + a;", result.stdout)

    def test_visual_basic(self):
        number = line_of(PROGRAMS["Basic"], "@yield")
        commands = [f"break Records.vb:{number}", "run", "continue", "info locals", "up", "p pair"]
        result = debug(fixture("Basic", self.folder), *commands)
        self.assertLessEqual({"index = 2", "square = 4"}, set(variables(result)))
        self.assertRegex(result.stdout, r"left\W+4.*right\W+3")


class RoundTrips(WithFixture):
    def test_unedited_text_gives_the_assembly_and_its_windows_pdb(self):
        for name in PROGRAMS:
            with self.subTest(name):
                original = FIXTURES / "windows" / f"{name}.dll"
                self.assert_same_bytes(original, round_trip(original, self.folder / name))

    def test_through_a_pipe_and_in_place(self):
        ilk("asm", "-", "-o", self.assembly, input=ilk("dis", self.assembly).stdout)
        self.assert_same_bytes(FIXTURES / "windows" / "CSharp.dll", self.assembly)

    def test_edited_text_gets_a_portable_pdb_that_the_runtime_reads(self):
        """The edit makes the program read the Count of null."""

        def edit(text):
            return re.sub(r"newobj .*List`1<int32>::\.ctor\(\)", "ldnull", text)

        round_trip(self.assembly, self.assembly.parent, edit=edit)
        self.assertEqual(self.pdb.read_bytes()[:4], b"BSJB")
        number = line_of(PROGRAMS["CSharp"], "return Max")
        self.assertIn(f"Records.cs:line {number}\n", dotnet(self.assembly, status=None).stderr)

    def test_an_edit_of_the_pdb_alone_is_not_undone(self):
        def edit(text):
            return text.replace("//# const Tiny ", "//# const Little ")

        rebuilt = round_trip(self.assembly, self.folder, edit=edit)
        self.assertEqual(rebuilt.with_suffix(".pdb").read_bytes()[:4], b"BSJB")
        self.assertIn("//# const Little ", ilk("dis", rebuilt).stdout)

    def test_the_link_to_an_absent_pdb_is_kept(self):
        self.pdb.unlink()
        self.assertRegex(ilk("dis", self.assembly).stderr, "CSharp.pdb is not beside .* no lines")
        rebuilt = round_trip(self.assembly, self.folder)
        self.assertIn("//# pdblink windows ", rebuilt.with_suffix(".il").read_text("utf-8"))
        self.assert_same_bytes(self.assembly, rebuilt)
        self.assertFalse(rebuilt.with_suffix(".pdb").exists())


class Refusals(WithFixture):
    def refusal(self, content):
        self.pdb.write_bytes(content)
        return ilk("dis", self.assembly, status=1).stderr

    def test_a_pdb_of_another_build(self):
        streams = read_streams(self.pdb.read_bytes())
        streams[DBI_STREAM][8] += 1
        others = [FIXTURES / "windows" / "Basic.pdb", FIXTURES / "portable" / "CSharp.pdb"]
        for content in [write_streams(streams), *[path.read_bytes() for path in others]]:
            said = self.refusal(content)
            self.assertRegex(said, "CSharp.pdb: it does not match .*CSharp.dll.*--no-lines")
        self.assertIn("int32 V_0", ilk("dis", "--no-lines", self.assembly).stdout)

    def test_a_damaged_container(self):
        sound = self.pdb.read_bytes()
        for content, cause in [
            (MAGIC, "it is cut short"),
            (sound[: len(sound) // 2], "it is cut short, or its directory of streams is damaged"),
            (MAGIC + struct.pack("<I", 513) + sound[36:], "its blocks cannot have 513 bytes"),
            (sound[:44] + b"\xff\xff\xff\xff" + sound[48:], "it is cut short, or its directory"),
        ]:
            self.assertIn(f"CSharp.pdb: not a sound Windows PDB: {cause}", self.refusal(content))

    def test_damaged_streams(self):
        sound = self.pdb.read_bytes()
        for mark, change, cause in [
            (b"/src/headerblock", lambda stream: stream[:40], "its info stream is damaged"),
            (b"\xfe\xef\xfe\xef\x01\0\0\0", lambda stream: stream[:20], "string table is damaged"),
            (b"NoText\0", lambda stream: stream[:100], r"compiland \d+ does not fit its stream"),
            (b"NoText\0", lambda stream: stream.replace(b"\x19\x80", b"\x7f\x80"), "symbols are"),
        ]:
            streams = read_streams(sound)
            index = max(number for number, stream in enumerate(streams) if mark in stream)
            streams[index] = change(streams[index])
            self.assertRegex(self.refusal(write_streams(streams)), cause)

    def test_one_long_stream_that_every_compiland_names(self):
        streams = read_streams(self.pdb.read_bytes())
        padding = struct.pack("<HH", 2, 0x7777) * 50_000
        entry = struct.pack("<34xHI24x4x", len(streams), len(padding))
        header = streams[DBI_STREAM][:64]
        struct.pack_into("<I", header, 24, 5000 * len(entry))
        streams[DBI_STREAM] = header + entry * 5000
        said = self.refusal(write_streams([*streams, padding]))
        self.assertIn("it refers to the same streams or names too many times", said)


class Win32Resources(WithFixture):
    def test_ildasm_leaves_them_for_ilasm_s_resource_flag(self):
        run(ILDASM, self.assembly, "/out=App.il", cwd=self.folder)
        resources = (self.folder / "App.res").read_bytes()
        self.assertIn("VS_VERSION_INFO".encode("utf-16-le"), resources)
        for flags in ([], ["/resource=App.res"]):
            run(ILASM, "App.il", "/dll", *flags, cwd=self.folder)
            run(ILDASM, "App.dll", "/out=Again.il", cwd=self.folder)
            self.assertEqual((self.folder / "Again.res").read_bytes(), resources)

    def test_they_replace_neither_the_input_nor_the_text(self):
        named_so = shutil.copy(self.assembly, self.folder / "App.res")
        run(ILDASM, "App.res", "/out=App.il", cwd=self.folder, status=1)
        run("cmp", self.assembly, named_so)
        run(ILDASM, self.assembly, "/out=Text.res", cwd=self.folder)
        self.assertIn("'Text.res.d/win32.res'", (self.folder / "Text.res").read_text("utf-8"))
