"""What the real compilers emit comes back from text with nothing lost, and runs the same."""

from compiled_programs import BUILDS, SOURCES, Build, output_of
from support import TestCase, compile_program, disassemble, from_text_alone, round_trip


class Programs(TestCase):
    def check_builds(self, language):
        for build in (each for each in BUILDS if each.language == language):
            with self.subTest(build):
                rebuilt = round_trip(build.assembly(), build.new_home(self.folder))
                self.assert_same_bytes(build.assembly(), rebuilt)
                alone = from_text_alone(build.assembly(), build.new_home(self.folder))
                self.assert_no_difference(build.assembly(), alone)
                self.assert_same_text(build.assembly(), alone)
                self.assertEqual(output_of(alone), build.output())
                self.assertEqual(rebuilt.with_suffix(".pdb").exists(), build.pdb == "portable")

    def test_csharp(self):
        self.check_builds("C#")

    def test_visual_basic(self):
        self.check_builds("VB")

    def test_fsharp(self):
        self.check_builds("F#")

    def test_source_comments_change_nothing(self):
        original = Build("C#", False, "portable").assembly()
        plain = round_trip(original, self.folder / "plain")
        annotated = round_trip(original, self.folder / "annotated", dis_flags=["--source"])
        self.assertIn("var doubled = i * 2;", annotated.with_suffix(".il").read_text("utf-8"))
        for suffix in (".dll", ".pdb"):
            self.assertEqual(
                annotated.with_suffix(suffix).read_bytes(), plain.with_suffix(suffix).read_bytes()
            )

    def test_programs_run_when_mapped_to_their_text(self):
        for build in (each for each in BUILDS if each.pdb == "portable" and not each.optimize):
            with self.subTest(build):
                home = build.new_home(self.folder)
                rebuilt = round_trip(build.assembly(), home, ["--no-lines"], ["--debug"])
                # The C# program prints one of its own line numbers, just before its last line.
                self.assertEqual(
                    output_of(rebuilt).splitlines()[:-2], build.output().splitlines()[:-2]
                )


class Modules(TestCase):
    """The runtime loads no multi-module assembly, so these are compared but not run."""

    def test_module_and_the_manifest_that_lists_it(self):
        module = self.folder / "Parts.netmodule"
        compile_program(module, SOURCES / "Module.cs", target="module")
        linked = self.folder / "notes.txt"
        linked.write_text("a resource in a file of its own\n")
        flags = [f"-addmodule:{module}", f"-linkresource:{linked}"]
        manifest = self.folder / "Cart.dll"
        compile_program(manifest, SOURCES / "Manifest.cs", target="library", flags=flags)

        text = disassemble(manifest, self.folder / "text").read_text("utf-8")
        for directive in (".file ", ".module extern ", ".class extern ", ".mresource "):
            self.assertIn(directive, text)
        for original in (module, manifest):
            with self.subTest(original.name):
                self.assert_same_assembly(original, round_trip(original, self.folder / "rebuilt"))
