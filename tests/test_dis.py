"""The text that `ilk dis` writes, and what it says of bad input."""

import os
import re
import shutil
import struct

from inspection import SMALL, TextTestCase, inspect
from support import compile_program, framework, ilk, line_of


class Text(TextTestCase):
    def setUp(self):
        super().setUp()
        self.original = self.copy_small_program()

    def test_layout_and_names_of_locals(self):
        text = self.disassembled(self.original)
        self.assertIn("    IL_0003:  mul\n    IL_0004:  stloc.0\n", text)
        self.assertRegex(text, r"\.locals init \(\[0\] int32 total,\n +\[1\] int32 i,\n")
        self.assertIn("//# local i_3 as i\n", text)
        self.assertIn(f".line {line_of(SMALL, 'int total')},", text)

    def test_no_lines_leaves_the_pdb_out(self):
        text = self.disassembled(self.original, "--no-lines")
        self.assertNotRegex(text, r"\.line|//# (pdb|scope|document|record|option|yield)")
        self.assertIn("int32 total", text)
        self.assemble(text)
        self.assertEqual(inspect(self.assembly)["pdbs"], [])

    def test_source_from_disk_or_from_the_pdb(self):
        source = shutil.copy(SMALL, self.folder / "Copy.cs")
        embedded = compile_program(self.folder / "E" / "E.dll", source, flags=["-embed"])
        on_disk = compile_program(self.folder / "D" / "D.dll", source)
        shown = f"//{line_of(SMALL, 'int total'):06}:         int total = a * b;\n"
        self.assertIn(shown, self.disassembled(on_disk, "--source"))

        source.write_text("changed\n")
        self.assertIn("has changed since it was compiled", ilk("dis", "--source", on_disk).stderr)
        source.unlink()
        self.assertIn("source files are not shown", ilk("dis", "--source", on_disk).stderr)
        self.assertIn(shown, self.disassembled(embedded, "--source"))
        self.assertEqual((self.folder / "Test.il.d" / "Copy.cs").read_bytes(), SMALL.read_bytes())

    def test_source_lines_stay_comments(self):
        source = self.folder / "Tricky.cs"
        statement = b'_ = "*/ //# x \x0b \\\\";'
        source.write_bytes(b"class C { static void Main() { %s } }\rclass D {}" % statement)
        tricky = compile_program(self.folder / "T" / "Test.dll", source)
        self.assertEqual(self.assemble(self.disassembled(tricky, "--source")), "")
        self.assert_same_assembly(tricky, self.assembly)

    def test_standard_output_holds_everything(self):
        (self.folder / "resource").write_bytes(b"\0\xff")
        flags = ["-embed", f"-resource:{self.folder / 'resource'}"]
        original = compile_program(self.folder / "R" / "Test.dll", SMALL, flags=flags)
        self.assemble(ilk("dis", original, cwd=self.folder).stdout)
        self.assertFalse((self.folder / "Test.il.d").exists())
        self.assert_same_assembly(original, self.assembly)

    def test_resource_names_stay_in_the_folder(self):
        names = ["../up", "/root", "..", "Same", "same", ""]
        resources = [
            f".mresource public '{name}' {{\n//# content (0{number})\n}}"
            for number, name in enumerate(names)
        ]
        self.assemble(".assembly Test {}\n" + "\n".join(resources))
        inner = self.folder / "inner"
        inner.mkdir()
        ilk("dis", self.assembly, "-o", inner / "T.il")
        self.assertEqual(sorted(os.listdir(inner)), ["T.il", "T.il.d"])
        (inner / "T.il.d" / "layout").unlink()
        contents = sorted(path.read_bytes() for path in (inner / "T.il.d").iterdir())
        self.assertEqual(contents, [bytes([number]) for number in range(len(names))])

    def test_data_labels_count_up_and_losses_are_said_once(self):
        result = ilk("dis", framework() / "System.Private.Uri.dll")
        labels = re.findall(r"^\.data cil D_(\d+) ", result.stdout, re.M)
        self.assertGreater(len(labels), 1)
        self.assertEqual(labels, [str(number) for number in range(len(labels))])
        self.assertEqual(result.stderr.count("(ReadyToRun) code is dropped"), 1)


class BadInput(TextTestCase):
    def setUp(self):
        super().setUp()
        self.original = self.copy_small_program()
        self.pdb = self.original.with_suffix(".pdb")
        self.bytes = self.original.read_bytes()

    def refusal(self, content=None):
        if content is not None:
            self.original.write_bytes(content)
        self.text.write_text("earlier")
        said = ilk("dis", self.original, "-o", self.text, status=1).stderr
        self.assertEqual(self.text.read_text(), "earlier")
        self.assertEqual(sorted(os.listdir(self.folder)), ["Test.il", "original"])
        return said

    def test_not_an_assembly(self):
        self.assertIn("not an assembly: the file is empty", self.refusal(b""))
        self.assertIn('not an assembly: it does not start with "MZ"', self.refusal(b"\x7fELF" * 99))
        cli_directory = 0x80 + 24 + 96 + 14 * 8
        native = self.bytes[:cli_directory] + bytes(8) + self.bytes[cli_directory + 8:]
        self.assertIn("it is a native image", self.refusal(native))
        self.assertIn("it is a folder", ilk("dis", self.folder, status=1).stderr)

    def test_cut_short(self):
        for size in (2, 0x50, 0x100, 0x300, len(self.bytes) - 1):
            self.assertIn("the file is cut short", self.refusal(self.bytes[:size]))

    def test_damaged_metadata(self):
        self.assertIn('"BSJB"', self.refusal(self.bytes.replace(b"BSJB", b"XXXX")))

    def test_byte_that_is_no_opcode_travels_as_itself(self):
        self.original.write_bytes(self.bytes.replace(b"\x02\x03\x5a\x0a", b"\x02\x03\xf5\x0a"))
        result = ilk("dis", self.original)
        self.assertIn("1 bytes of code are not instructions", result.stderr)
        self.assemble(result.stdout)
        self.assertEqual(inspect(self.assembly)["methods"][0]["code"][:10], "000203F50A")

    def test_reference_that_leads_nowhere_is_dropped_or_marked(self):
        text = (
            ".assembly extern Only {} .assembly Test {} .class interface C { %s }\n//# pdb embedded"
        )
        unused = text % "" + "\n//# imports 1 { type [Only]Gone, namespace 'Kept' }"
        cases = [
            (unused, "1 imports in the PDB", "{ namespace 'Kept' }"),
            (text % ".field class [Only]Gone f", "1 references lead nowhere", "class mdtoken(0) "),
        ]
        for source, note, line in cases:
            self.assemble(source)
            image = self.assembly.read_bytes()
            # The first TypeRef follows the Module row, which ends in its MVID and two empty GUIDs.
            row = re.search(rb"\x01\0\0\0\0\0\x06\0", image).end() - 2
            self.assembly.write_bytes(image[:row] + b"\x26" + image[row + 1:])
            result = ilk("dis", self.assembly)
            self.assertIn(note, result.stderr)
            self.assertIn(line, result.stdout)

    def test_field_at_address_zero_has_no_data(self):
        self.assemble(".assembly Test {} .field public static int32 f at D .data D = int32(1)")
        row = struct.pack("<IH", inspect(self.assembly)["fields"][0]["address"], 1)
        self.assembly.write_bytes(self.assembly.read_bytes().replace(row, bytes(4) + row[4:]))
        self.assertIn(" int32 f\n//# flags 0x100\n", ilk("dis", self.assembly).stdout)

    def test_pdb_of_another_build(self):
        other = compile_program(self.shared / "other" / "Small.dll", SMALL, optimize=True)
        shutil.copy(other.with_suffix(".pdb"), self.pdb)
        self.assertRegex(self.refusal(), "Small.pdb: it does not match .*Small.dll.*--no-lines")
        self.assertIn("int32 V_0", self.disassembled(self.original, "--no-lines"))

    def test_damaged_pdb(self):
        self.pdb.write_bytes(self.pdb.read_bytes()[:500])
        self.assertRegex(self.refusal(), "Small.pdb: .*cut short")

    def test_absent_pdb(self):
        self.pdb.unlink()
        self.assertRegex(ilk("dis", self.original).stderr, "Small.pdb is not beside .* no lines")

    def test_output_never_replaces_the_assembly(self):
        said = ilk("dis", self.original, "-o", self.original, status=1).stderr
        self.assertIn("would replace an assembly by text", said)
        self.assertEqual(self.original.read_bytes(), self.bytes)

    def test_damage_anywhere_gets_an_answer(self):
        """Each file has every 61st byte inverted in turn."""
        for path in (self.original, self.pdb):
            sound = path.read_bytes()
            for offset in range(0, min(len(sound), 6000), 61):
                path.write_bytes(
                    sound[:offset] + bytes([sound[offset] ^ 255]) + sound[offset + 1:]
                )
                result = ilk("dis", self.original, status=None)
                with self.subTest(path.name, offset=offset):
                    self.assertIn(result.returncode, (0, 1))
                    self.assertEqual("ilk: error: " in result.stderr, result.returncode == 1)
            path.write_bytes(sound)
