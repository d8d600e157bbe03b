"""The tools behave as Windows programs do."""

import os
import shutil

import support
from debugging import Running, copy_of, program
from platforms import testbed
from support import ILASM, ILDASM, ilk, run


def windows(path):
    return "Z:" + str(path).replace("/", "\\")


class Paths(support.TestCase):
    def setUp(self):
        super().setUp()
        self.app = copy_of(program("Basic.cs"), self.folder / "Wörk 日本")

    def assert_round_trip(self, spell, folder, **options):
        """`spell` gives the argument for a path."""
        text, again = folder / "Basic.il", folder / "Basic.dll"
        ilk("dis", spell(self.app), "-o", spell(text), **options)
        ilk("asm", spell(text), "-o", spell(again), **options)
        self.assert_same_bytes(program("Basic.cs"), again)

    def test_each_spelling_of_a_path(self):
        spellings = {
            "drive": windows,
            "slashes": lambda path: f"Z:{path}",
            "verbatim": lambda path: "\\\\?\\" + windows(path),
            "relative": lambda path: os.path.relpath(path, self.folder).replace("/", "\\"),
            "drive-relative": lambda path: "z:" + os.path.relpath(path, self.folder),
        }
        for name, spell in spellings.items():
            with self.subTest(name):
                (self.folder / name).mkdir()
                self.assert_round_trip(spell, self.folder / name, cwd=self.folder)

    def test_a_long_path(self):
        folder = self.folder.joinpath(*["a folder with a long name"] * 12)
        folder.mkdir(parents=True)
        self.assert_round_trip(windows, folder)

    def test_a_network_path(self):
        share = testbed() / "prefix" / "dosdevices" / "unc" / self.shared.name
        share.mkdir(parents=True)
        self.addCleanup(shutil.rmtree, share)
        (share / "work").symlink_to(self.folder)
        root = f"\\\\{share.name}\\work\\"
        ilk("dis", root + self.app.parent.name, "-o", root + "new\\text")
        ilk("asm", root + "new\\text", "-o", root + "built")
        self.assert_same_bytes(self.app, self.folder / "built" / "Basic.dll")

    def test_an_input_is_known_in_any_case(self):
        text = self.folder / "Basic.il"
        ilk("dis", windows(self.app).upper().replace("Ö", "ö"), "-o", text)
        result = ilk("asm", text, "-o", windows(self.folder / "BASIC.IL"), status=1)
        self.assertIn("would replace", result.stderr)

    def test_a_name_in_another_case_gives_the_same_bytes(self):
        original = program("Basic.cs")
        for typed, output in ("BASIC.DLL", "Basic.dll"), ("Basic.dll", "basic.dll"):
            with self.subTest(typed):
                copy = copy_of(original, self.folder / output / "app")
                ilk("dis", typed, "-o", "Text.il", cwd=copy.parent)
                self.assertEqual(ilk("asm", "Text.il", "-o", output, cwd=copy.parent).stderr, "")
                self.assert_same_bytes(original, copy)

    def test_microsofts_flags_take_a_slash(self):
        run(ILDASM, "Basic.dll", "/out=Again.il", cwd=self.app.parent)
        run(ILASM, "/dll", "/quiet", "/output=Again.dll", "Again.il", cwd=self.app.parent)
        self.assertIn("Mix", ilk("dis", self.app.with_name("Again.dll")).stdout)


class Files(support.TestCase):
    def test_a_file_that_is_also_the_input_is_replaced(self):
        source = self.folder / "App.cs"
        source.write_text("int total = 41;\n#if IL\nldc.i4.7\nstloc total\n#endif\nreturn total;\n")
        app = support.compile_program(self.folder / "App.dll", source)
        ilk("inline", app)
        support.dotnet(app, status=7)
        self.assertEqual(list(self.folder.glob(".*")), [])

    def test_an_assembly_that_a_program_has_loaded_is_left_whole(self):
        app = copy_of(program("Server.cs"), self.folder)
        text = support.disassemble(app, self.folder)
        text.write_text(text.read_text().replace('"in ', '"on '))
        server = Running(self, "dotnet", app)
        self.assertIn("Another program has the file open", ilk("asm", text, status=1).stderr)
        self.assert_same_bytes(program("Server.cs"), app)
        self.assertEqual((server.answer("alive"), list(self.folder.glob(".*"))), ("ALIVE", []))

    def test_nul_takes_output(self):
        ilk("dis", program("Basic.cs"), "-o", "NUL", cwd=self.folder)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_both_commands_in_a_pipeline(self):
        script = '"$0" dis - <"$1" | "$0" asm - -o - >"$2"'
        embedded, again = program("Basic.cs", pdb="embedded"), self.folder / "again"
        run("bash", "-eo", "pipefail", "-c", script, support.ILK, embedded, again)
        self.assertEqual(again.read_bytes(), embedded.read_bytes())
