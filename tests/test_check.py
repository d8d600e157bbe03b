"""`ilk check`, `ilk asm --check` and `ilk dis --stack`."""

import json
import os
import random
import re
import shutil

from check_cases import ACCEPTED, MEANINGLESS, REFUSED, program
from support import (
    PROGRAMS,
    TestCase,
    compile_program,
    dotnet,
    framework,
    ilk,
    line_of,
    round_trip,
    sdk,
)

BROKEN = """.assembly Test {}
.class Program {
  .method static int32 Sum(string) {
    ldarg.0
    ldc.i4.1
    brtrue Done
    ldc.r8 2
  Done:
    ret
  }
}
"""
JOIN = (
    "error: Program::Sum, IL_0010: two paths meet here with stacks of different depths\n"
    "    stack: [string]\n"
    "    other: [string, float64]\n"
    "1 method checked, 0 skipped, 1 finding\n"
)


def check(*arguments, status=1, **options):
    return json.loads(ilk("check", "--json", *arguments, status=status, **options).stdout)


class AgainstTheRuntime(TestCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        bodies = {name: case[0] for name, case in (REFUSED | MEANINGLESS).items()}
        text, cls.marks = program(bodies | ACCEPTED)
        cls.text, cls.assembly = cls.shared / "Cases.il", cls.shared / "Cases.dll"
        cls.text.write_text(text)
        ilk("asm", "--debug", cls.text)
        prepare = compile_program(cls.shared / "Prepare.dll", PROGRAMS / "Prepare.cs")
        cls.outcomes = dict(map(str.split, dotnet(prepare, cls.assembly).stdout.splitlines()))
        cls.findings = check(cls.assembly)["findings"]

    def findings_in(self, name):
        return [each for each in self.findings if each.get("method") == f"Cases::{name}"]

    def assert_named(self, name, kind, message):
        self.assertTrue(self.findings_in(name))
        first = self.findings_in(name)[0]
        self.assertIn(message, first["message"])
        self.assertEqual((first["kind"], first["line"]), (kind, self.marks[name]))

    def test_what_the_runtime_refuses_is_named_at_its_line(self):
        for name, (_, kind, message) in REFUSED.items():
            with self.subTest(name):
                self.assertRegex(self.outcomes[name], "Exception$")
                self.assert_named(name, kind, message)

    def test_what_has_no_meaning_is_named_too(self):
        for name, (_, kind, message) in MEANINGLESS.items():
            with self.subTest(name):
                self.assert_named(name, kind, message)

    def test_unsafe_and_unusual_code_is_no_error(self):
        for name in ACCEPTED:
            with self.subTest(name):
                self.assertEqual((self.outcomes[name], self.findings_in(name)), ("accepted", []))

    def test_text_with_stacks_assembles_to_the_same(self):
        plain = round_trip(self.assembly, self.folder / "plain")
        stacked = round_trip(self.assembly, self.folder / "stacked", ["--stack"])
        self.assertEqual(plain.read_bytes(), stacked.read_bytes())

    def test_damaged_files_crash_nothing(self):
        original, chance = self.assembly.read_bytes(), random.Random(1)
        for number in range(200):
            damaged = bytearray(original)
            for _ in range(chance.choice([1, 5, 40])):
                damaged[chance.randrange(0x250, len(damaged))] = chance.randrange(256)
            (self.folder / f"{number}.dll").write_bytes(damaged)
        report = check(*self.folder.iterdir())
        self.assertGreater(report["checked"], 5000)
        self.assertTrue(report["unreadable"])


class Reports(TestCase):
    def assemble(self, text, *flags, status=0):
        (self.folder / "Test.il").write_text(text)
        return ilk("asm", *flags, "Test.il", cwd=self.folder, status=status).stderr

    def test_finding_has_method_offset_and_stacks(self):
        self.assemble(BROKEN)
        said = ilk("check", "Test.dll", cwd=self.folder, status=1).stdout
        self.assertEqual(said, f"Test.dll: {JOIN}")

    def test_address_passes_as_an_int32_only_on_x86(self):
        text = ".assembly A {} .method static void M(int32 a) { ldarga a call void M(int32) ret }"
        self.assertIn("takes int32 as argument 1", self.assemble(text, "--check", status=1))
        self.assemble(f".corflags 3 {text}", "--check")

    def test_json(self):
        self.assemble(BROKEN, "--debug")
        finding = {
            "assembly": "Test.dll",
            "kind": "join",
            "message": "two paths meet here with stacks of different depths",
            "method": "Program::Sum",
            "token": 0x06000001,
            "offset": 0x10,
            "file": str(self.folder / "Test.il"),
            "line": 9,
            "column": 5,
            "stack": ["string"],
            "otherStack": ["string", "float64"],
        }
        self.assertEqual(
            check("Test.dll", cwd=self.folder),
            {"findings": [finding], "unreadable": [], "checked": 1, "skipped": 0, "reasons": []},
        )

    def test_asm_checks_by_the_lines_of_the_text_without_a_pdb(self):
        refusal = "ilk: error: Test.il fails the check, so nothing was written\n"
        said = self.assemble(BROKEN, "--check", status=1)
        self.assertEqual(said, f"Test.il:9:5: {JOIN}{refusal}")
        self.assertEqual({each.name for each in self.folder.iterdir()}, {"Test.il"})

    def test_asm_check_of_sound_text(self):
        sound = BROKEN.replace("ldarg.0", "ldc.i4.0").replace("ldc.r8 2", "nop")
        said = self.assemble(sound, "--check")
        self.assertEqual(said, "1 method checked, 0 skipped, 0 findings\n")

    def test_callvirt_of_static_method(self):
        """Only text that means just what it says keeps `instance` out of the call."""
        text = "//# ilk 1\n.assembly Test {} .method static void M() { callvirt void M() ret }"
        self.assertIn("which is static", self.assemble(text, "--check", status=1))

    def test_edit_is_reported_at_the_source_line(self):
        source = self.folder / "App.cs"
        source.write_text("class App {\n static int Main() {\n  return 12345;\n }\n}\n")
        app = compile_program(self.folder / "App.dll", source)
        edited = round_trip(
            app, self.folder / "edited", edit=lambda text: re.sub(r"ldc\.i4 +0x3039", "nop", text)
        )
        said = ilk("check", edited, status=1).stdout
        self.assertTrue(said.startswith(f"{source}:{line_of(source, '12345')}:3: error: App::Main"))

    def test_a_method_without_a_body(self):
        text = self.folder / "Empty.il"
        text.write_text(".assembly Empty {} .class P { .method static void Nothing() {} }")
        result = ilk("asm", "--check", text, status=1, merge=True)
        self.assertRegex(result.stdout, "P::Nothing.*has no body")

    def test_native_method_is_counted_as_skipped(self):
        self.assemble(".assembly Test {} .method static void M() cil managed { ret }")
        image = bytearray((self.folder / "Test.dll").read_bytes())
        # The method's row: its address, its implementation flags and `static`.
        row = re.compile(rb"\x20\x00\x00(\x00\x00)\x10\x00").search(image, image.index(b"#~"))
        image[row.start(1)] = 1
        (self.folder / "Test.dll").write_bytes(image)
        self.assertEqual(
            ilk("check", self.folder / "Test.dll").stdout,
            "0 methods checked, 1 skipped, 0 findings\n    1 skipped because the code is not IL\n",
        )

    def test_damaged_type_signature(self):
        self.assemble(".assembly Test {} .method static void M() { ldtoken int32[][] pop ret }")
        path = self.folder / "Test.dll"
        path.write_bytes(path.read_bytes().replace(b"\x1d\x1d\x08", b"\x1d\x1d\x17"))
        self.assertIn("the type 0x1b000001 is damaged", ilk("check", path, status=1).stdout)

    def test_unreadable_input_does_not_stop_the_others(self):
        self.assemble(BROKEN)
        result = ilk("check", "Test.il", "Test.dll", cwd=self.folder, status=1)
        self.assertIn("ilk: error: Test.il: ", result.stderr)
        self.assertIn("1 method checked", result.stdout)

    def test_bad_calls(self):
        self.assertIn("expected an assembly", ilk("check", status=2).stderr)
        self.assertIn("-r needs a value", ilk("check", "a.dll", "-r", status=2).stderr)

    def test_a_folder_stands_for_the_assemblies_below_it(self):
        self.assemble(".assembly Test {} .method static void M() { ret }")
        (self.folder / "sub").mkdir()
        shutil.copy(self.folder / "Test.dll", self.folder / "sub" / "Other.exe")
        self.assertEqual(check(self.folder, status=0)["checked"], 2)
        (self.folder / "empty").mkdir()
        self.assertIn("it is a folder", ilk("check", self.folder / "empty", status=1).stderr)

    def test_dis_shows_the_stack_before_each_instruction(self):
        self.assemble(
            """.assembly Test {} .assembly extern System.Runtime {}
            .method static void M<T>(!!T, valuetype [System.Runtime]System.DayOfWeek) {
                ldarga 0 ldarg.1 ldnull throw ret }"""
        )
        text = ilk("dis", "--stack", self.folder / "Test.dll").stdout
        self.assertEqual(
            re.findall(r"IL_.* // (.*)", text),
            ["[]", "[!!T&]", "[!!T&, int32]", "[!!T&, int32, null]", "unreachable"],
        )


class Installed(TestCase):
    def test_framework_and_compilers_are_sound_and_wholly_checked(self):
        folders = [framework(), sdk() / "Roslyn" / "bincore", sdk() / "FSharp"]
        files = [path for each in folders for path in each.glob("*.dll")]
        # The F# compiler targets .NET Standard, whose pack the SDK does not have.
        report = check("-r", framework(), *files, status=None)
        self.assertEqual((report["findings"], report["unreadable"], report["skipped"]), ([], [], 0))
        self.assertGreater(report["checked"], 300_000)

    def test_stacks_are_the_same_on_any_number_of_threads(self):
        library = framework() / "System.Linq.dll"
        one, many = (
            ilk("dis", "--stack", library, env=dict(os.environ, ILK_THREADS=count)).stdout
            for count in "14"
        )
        self.assertEqual(one, many)
        self.assertIn("// [class [System.Runtime]System.Collections.Generic.IEnumerable`1<", one)
        self.assertNotIn("// not typed", one)
