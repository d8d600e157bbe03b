"""Unedited text gives the same files, and an assembly's identity stays only while it is true."""

import hashlib
import re
import shutil
import struct

from compiled_programs import BUILDS
from inspection import SMALL_OUTPUT, TextTestCase, inspect, small_program
from precompiling import precompile
from support import (
    PROGRAMS,
    compile_program,
    dotnet,
    framework,
    ilk,
    reference_pack,
    round_trip,
    sdk,
    without_layout,
    write_runtime_config,
)
from sweeps.judge import tokens_of

STORED = PROGRAMS / "stored"
MVID_OF_STORED = "7e175a06-2e78-4b4c-b38e-f747c45ce86a"
DIGESTS_OF_STORED = {
    "Small.dll": "5be80e6746bab7f62c88e162938319b8bb55a68e49721dfd834488d5d7e39a03",
    "Small.pdb": "8019abd3fa0ba6006907a79a51c8f311374d2f04ba865e166177c3bba5ae1ea6",
}


def checksums(image):
    """The checksum that a PE file has, and the one that it should have."""
    place = struct.unpack_from("<I", image, 0x3C)[0] + 88
    words = image[:place] + image[place + 4:] + b"\0" * (len(image) % 2)
    total = sum(struct.unpack(f"<{len(words) // 2}H", words))
    return struct.unpack_from("<I", image, place)[0], (total - 1) % 0xFFFF + 1 + len(image)


class Bytes(TextTestCase):
    def test_through_a_pipe(self):
        for build in BUILDS:
            with self.subTest(build):
                rebuilt = build.new_home(self.folder) / "App.dll"
                text = ilk("dis", build.assembly()).stdout
                self.assertEqual(ilk("asm", "-", "-o", rebuilt, input=text).stderr, "")
                self.assert_same_bytes(build.assembly(), rebuilt)

    def test_text_as_an_editor_may_save_it(self):
        text = ilk("dis", small_program()).stdout
        saved = {
            "CRLF": text.replace("\n", "\r\n").encode(),
            "UTF-16": text.encode("utf-16"),
            "trailing spaces": text.replace("\n", "  \n").rstrip().encode(),
            "comment": f"// A remark.\n{text}".encode(),
        }
        for name, content in saved.items():
            with self.subTest(name):
                self.text.write_bytes(content)
                self.assertEqual(ilk("asm", self.text, "-o", self.folder / "Small.dll").stderr, "")
                self.assert_same_bytes(small_program(), self.folder / "Small.dll")

    def test_the_layout_of_a_roslyn_build_is_small_and_has_no_names(self):
        """The other builds embed something, whose compressed stream the layout keeps."""
        builds = [each for each in BUILDS if each[::2] in [("VB", "portable"), ("C#", None)]]
        for original in [small_program(), *(each.assembly() for each in builds)]:
            with self.subTest(original):
                self.disassembled(original)
                layout = (self.folder / "Test.il.d" / "layout").read_bytes()
                self.assertLess(len(layout), original.stat().st_size / 10)
                self.assertNotIn(b"WriteLine", layout)

    def test_without_a_layout_names_share_their_suffixes(self):
        fields = "".join(f".field static int8 {name}\n" for name in ["Size", "PageSize", "Zoo"])
        self.assemble(f".assembly Test {{}}\n{fields}")
        self.assertIn(b"\0PageSize\0Test.dll\0Zoo\0Test\0", self.assembly.read_bytes())

    def test_signatures_go_with_the_first_edit(self):
        original = reference_pack() / "System.Console.dll"
        whole = self.disassembled(original)
        self.assertEqual(self.assemble(whole), "")
        self.assert_same_bytes(original, self.assembly)
        said = self.assemble(whole.replace("WriteLine", "WriteLien"))
        self.assertIn("its strong-name signature is dropped", said)
        self.assertIn("its Authenticode signature is dropped", said)
        image = self.assembly.read_bytes()
        self.assertEqual(inspect(self.assembly)["signature"], "zeros")
        self.assertNotIn(original.read_bytes()[-64:], image)
        self.assertEqual(*checksums(image))

    def test_removing_only_the_layouts_note_is_reported(self):
        whole = self.disassembled(reference_pack() / "System.Console.dll")
        said = self.assemble(re.sub("//# layout .*", "", whole))
        self.assertRegex(said, "any signature or appended data is lost: its note has been removed")
        self.assertEqual(self.assemble(re.sub("//# (layout|fingerprint) .*", "", whole)), "")

    def test_appended_data_outlasts_any_edit(self):
        original = self.copy_small_program()
        original.write_bytes(original.read_bytes() + b"PAYLOAD")
        whole = self.disassembled(original)
        for edited in (whole, whole.replace("ldc.i4.6", "ldc.i4.5"), whole + ".class Added {}"):
            self.assertEqual(self.assemble(edited), "")
            self.assertTrue(self.assembly.read_bytes().endswith(b"\0PAYLOAD"))
        said = ilk("dis", "--diffable", original).stderr
        self.assertIn("the 7 bytes after the last section are dropped", said)

    def test_data_beyond_the_type_of_its_field_is_in_the_text(self):
        for count in (3, 30_000):
            with self.subTest(count):
                self.assemble(
                    f""".assembly Test {{}} .field static int32 table at T
                    .data T = {{ int32(1) [{count}], int32(44) }}
                    .method static int32 Main() {{ .entrypoint
                        ldsflda int32 table ldc.i4 {4 * count} add ldind.i4 ret }}"""
                )
                self.assemble(without_layout(self.disassembled(self.assembly).encode()))
                dotnet(self.assembly, status=44)

    def test_a_pdb_of_another_build_does_not_cost_the_link(self):
        original = self.copy_small_program()
        shutil.copy(BUILDS[0].assembly().with_suffix(".pdb"), original.with_suffix(".pdb"))
        self.assertEqual(self.assemble(self.disassembled(original, "--no-lines")), "")
        self.assertEqual(self.assembly.read_bytes(), original.read_bytes())

    def test_an_edited_embedded_source_is_compressed_anew(self):
        build = next(each for each in BUILDS if each.pdb == "embedded")
        self.disassembled(build.assembly())
        source = self.folder / "Test.il.d" / "Constants.cs"
        edited = source.read_bytes().replace(b"const", b"CONST")
        source.write_bytes(edited)
        ilk("asm", self.text)
        source.unlink()
        self.disassembled(self.assembly)
        self.assertEqual(source.read_bytes(), edited)


class Identity(TextTestCase):
    def setUp(self):
        super().setUp()
        self.whole = self.disassembled(small_program())
        self.mvid = inspect(small_program())["mvid"]

    def mvid_after(self, text):
        self.assemble(text)
        return inspect(self.assembly)["mvid"]

    def test_each_edit_has_an_mvid_of_its_own(self):
        edits = [self.replaced(self.whole, "ldc.i4.6", f"ldc.i4.{digit}") for digit in "6545"]
        same, first, second, first_again = map(self.mvid_after, edits)
        self.assertEqual((same, first_again), (self.mvid, first))
        self.assertEqual(len({same, first, second}), 3)

    def test_it_needs_the_fingerprint_and_the_tokens(self):
        for note in ("fingerprint", "layout"):
            with self.subTest(note):
                self.assertNotEqual(
                    self.mvid_after(re.sub(f"//# {note} .*", "", self.whole)), self.mvid
                )

    def test_the_text_can_insist(self):
        edited = re.sub(r"//# mvid .*", r"\g<0> always", self.whole.replace("ldc.i4.6", "ldc.i4.5"))
        self.assertEqual(self.mvid_after(edited), self.mvid)


class BadLayouts(TextTestCase):
    def setUp(self):
        super().setUp()
        self.whole = self.disassembled(small_program())
        self.layout = self.folder / "Test.il.d" / "layout"
        self.assemble(re.sub("//# layout .*", "", self.whole))
        self.alone = self.assembly.read_bytes()

    def assert_passed_over(self, text, cause):
        self.assertRegex(self.assemble(text), f"warning: the layout is not used, .*{cause}")
        self.assertEqual(self.assembly.read_bytes(), self.alone)

    def test_the_text_alone_gives_a_program_that_runs(self):
        self.assertEqual(dotnet(self.assembly).stdout, SMALL_OUTPUT)

    def test_any_changed_byte_and_any_cut(self):
        sound = self.layout.read_bytes()
        for place in range(0, len(sound), 23):
            flipped = sound[:place] + bytes([sound[place] ^ 4]) + sound[place + 1:]
            for damaged in (flipped, sound[:place]):
                with self.subTest(place):
                    self.layout.write_bytes(damaged)
                    self.assert_passed_over(self.whole, "it is damaged")

    def test_missing(self):
        self.layout.unlink()
        self.assert_passed_over(self.whole, "cannot read Test.il.d/layout")

    def test_of_another_text(self):
        ilk("dis", BUILDS[0].assembly(), "-o", self.folder / "Other.il")
        shutil.copy(self.folder / "Other.il.d" / "layout", self.layout)
        self.assert_passed_over(self.whole, "it belongs to another text")

    def test_of_a_file_that_differs_only_outside_the_text(self):
        other = self.folder / "Other.dll"
        other.write_bytes(small_program().read_bytes() + b"appended")
        shutil.copy(small_program().with_suffix(".pdb"), self.folder)
        ilk("dis", other, "-o", self.folder / "Other.il")
        shutil.copy(self.folder / "Other.il.d" / "layout", self.layout)
        self.assert_passed_over(self.whole, "it belongs to another text")

    def test_damaged_lines_in_the_text(self):
        text = ilk("dis", small_program()).stdout
        first = re.search(r'//# layout ".*\n', text)[0]
        for damaged in (
            text.replace(first, ""), text[:-30], text.replace(first, first.replace("a", "?", 2))
        ):
            self.assertRegex(self.assemble(damaged), "warning: ")
            self.assertEqual(self.assembly.read_bytes(), self.alone)


class Precompiled(TextTestCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        (library := cls.shared / "Lib.cs").write_text(
            "public class Lib { public static int Limit() => 100; }"
        )
        (app := cls.shared / "App.cs").write_text("return Lib.Limit();")
        settings = {"optimize": True, "pdb": None}
        cls.library = compile_program(
            cls.shared / "il" / "Lib.dll", library, target="library", **settings
        )
        cls.app = compile_program(
            cls.shared / "il" / "App.dll", app, flags=[f"-r:{cls.library}"], **settings
        )

    def test_the_il_only_image_has_every_token_and_the_mvid(self):
        for original in (framework() / "System.Linq.dll", sdk() / "FSharp" / "FSharp.Core.dll"):
            with self.subTest(original.name):
                rebuilt = round_trip(original, self.folder)
                self.assertEqual(*tokens_of(original, rebuilt))
                self.assertEqual(inspect(rebuilt)["mvid"], inspect(original)["mvid"])

    def check_old_code_does_not_run(self, holder):
        app, library = self.folder / "App.dll", self.folder / "Lib.dll"
        write_runtime_config(app)
        whole = self.disassembled(library)
        self.assertEqual(self.assemble(whole, "-o", library), "")
        dotnet(app, status=100)

        edited = self.replaced(whole, "ldc.i4.s   100", "ldc.i4.s 7")
        insisting = re.sub(r"//# mvid .*", r"\g<0> always", edited)
        for text in (edited, insisting):
            said = self.assemble(text, "-o", library, status=1)
            self.assertRegex(said, f"{holder} holds precompiled code of its earlier build")

        (self.folder / "new").mkdir()
        (link := self.folder / "new" / "Link.dll").symlink_to(library)
        self.assertIn(f"{holder} holds", self.assemble(edited, "-o", link, status=1))
        self.assemble(edited, "-o", self.folder / "new" / "Lib.dll")
        write_runtime_config(shutil.copy(self.app, self.folder / "new"))
        dotnet(self.folder / "new" / "App.dll", status=7)

    def test_an_edited_component_of_a_composite(self):
        precompile(self.app, self.folder / "App.r2r.dll", self.library, "--composite", "-O")
        self.check_old_code_does_not_run("App.r2r.dll")

    def test_an_edited_library_that_was_inlined(self):
        precompile(
            self.app, self.folder / "App.dll", "-O", "--inputbubble",
            "--inputbubbleref", self.library,
        )
        shutil.copy(self.library, self.folder)
        self.check_old_code_does_not_run("App.dll")


class StoredTexts(TextTestCase):
    """Texts of inspect/Small.cs, as the releases that brought each format wrote them."""

    def test_format_1_keeps_its_meaning(self):
        for name in ("format-1", "format-2"):
            (self.folder / name).mkdir()
            self.assertEqual(
                ilk("asm", STORED / f"{name}.il", "-o", self.folder / name / "Small.dll").stderr, ""
            )
        first = self.folder / "format-1" / "Small.dll"
        self.assert_no_difference(self.folder / "format-2" / "Small.dll", first)
        self.assertEqual(inspect(first)["mvid"], MVID_OF_STORED)
        self.assertEqual(dotnet(first).stdout, SMALL_OUTPUT)

    def test_format_2_gives_the_compilers_bytes(self):
        ilk("asm", STORED / "format-2.il", "-o", self.folder / "Small.dll")
        for name, digest in DIGESTS_OF_STORED.items():
            self.assertEqual(hashlib.sha256((self.folder / name).read_bytes()).hexdigest(), digest)
