"""Another platform's ilk gives the same text and the same bytes as the one for Linux x64."""

import support
from debugging import program
from platforms import IS_WINDOWS
from support import ILDASM, NATIVE_ILK, framework, ilk, run


class SameEverywhere(support.TestCase):
    def assert_same_results(self, assemblies):
        ours, native = self.folder / "ours", self.folder / "native"
        for command, folder in (support.ILK, ours), (NATIVE_ILK, native):
            run(command, "dis", assemblies, "-o", folder / "text", timeout=1200)
            run(command, "asm", folder / "text", "-o", folder / "built", timeout=1200)
        self.assertTrue(list(ours.glob("built/*.dll")))
        run("diff", "--recursive", "--brief", ours, native)

    def test_a_program_with_its_pdb(self):
        self.assert_same_results(program("Values.cs").parent)

    def test_text_from_here_gives_the_same_bytes_back_there(self):
        app, text = program("Values.cs", pdb="embedded"), self.folder / "Values.il"
        run(NATIVE_ILK, "dis", app, "-o", text)
        ilk("asm", text)
        self.assert_same_bytes(app, text.with_suffix(".dll"))

    def test_the_framework(self):
        self.assert_same_results(framework())

    def test_only_ildasm_ends_its_lines_as_the_system_does(self):
        ours, native = self.folder / "ours" / "Values.il", self.folder / "Values.il"
        ours.parent.mkdir()
        run(ILDASM, program("Values.cs"), f"-out={ours}")
        run(NATIVE_ILK.parent / "compat" / "ildasm", program("Values.cs"), f"-out={native}")
        ending = b"\r\n" if IS_WINDOWS else b"\n"
        self.assertEqual(ours.read_bytes(), native.read_bytes().replace(b"\n", ending))
        ilk("dis", program("Values.cs"), "-o", ours)
        self.assertNotIn(b"\r", ours.read_bytes())
