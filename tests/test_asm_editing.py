"""What the assembler does for text that has been edited, and its options."""

import os
import re

from inspection import SMALL, SMALL_OUTPUT, TextTestCase, inspect, inspector, named
from support import compile_program, dotnet, ilk, sdk


class Repairs(TextTestCase):
    def main(self):
        return named(inspect(self.assembly)["methods"], "Main")

    def test_short_branch_stays_short_while_it_reaches(self):
        self.assemble_main("br.s end\n" + "nop\n" * 127 + "end: ldc.i4.0 ret")
        self.assertEqual(self.main()["code"][:4], "2B7F")

    def test_short_branch_is_widened(self):
        self.assemble_main("br.s end\n" + "ldc.i4.1 ret\n" * 64 + "end: ldc.i4.7 ret")
        self.assertEqual(self.main()["code"][:10], "3880000000")
        dotnet(self.assembly, status=7)

    def test_widening_spreads_and_moves_handlers_and_tokens(self):
        self.assemble_main(
            ".try { br.s near\n back: leave.s far\n" + "nop\n" * 123 + "near: br.s back }\n"
            'finally { ldstr "moved" pop nop nop endfinally }\n far: ldc.i4.5 ret'
        )
        self.assertEqual(self.main()["clauses"], ["Finally 0+138 138+9"])
        dotnet(self.assembly, status=5)

    def test_far_local_takes_the_long_form(self):
        fillers = "".join(f"int32 filler{number}, " for number in range(300))
        code = "ldc.i4.6 stloc.s far ldloc.s far ret"
        self.assemble_main(f".locals init ({fillers}int32 far) {code}")
        dotnet(self.assembly, status=6)

    def test_constant_that_outgrows_its_short_form(self):
        self.assemble(
            "//# ilk 1\n.assembly Test {} .method static void Main() { ldc.i4.s 200 ret }"
        )
        self.assertEqual(self.main()["code"], "20C80000002A")

    def test_max_stack_is_raised_and_never_lowered(self):
        for written, expected in ((1, 3), (20, 20)):
            self.assemble_main(f".maxstack {written} ldc.i4.1 ldc.i4.2 ldc.i4.3 add add ret")
            self.assertEqual(self.main()["maxStack"], expected)
        dotnet(self.assembly, status=6)

    def test_max_stack_counts_calls_and_handlers(self):
        self.assemble(
            ".assembly extern mscorlib {} .assembly Test {}"
            " .class C { .method public instance int32 Two(int32 a, int32 b) { ldarg.1 ret }"
            "  .method public static void Main() { .maxstack 0"
            "   .try { leave end } catch [mscorlib]System.Object {"
            "    ldnull ldc.i4.1 ldc.i4.2 call instance int32 C::Two(int32, int32) dup dup"
            "    leave end } end: ret } }"
        )
        self.assertEqual(self.main()["maxStack"], 4)

    def test_stack_that_was_too_low_stays_so(self):
        self.assemble_main(".maxstack 1\n//# lowstack\nldc.i4.1 ldc.i4.2 add ret")
        self.assemble(self.disassembled(self.assembly))
        self.assertEqual(self.main()["maxStack"], 1)


class EditedNotes(TextTestCase):
    def setUp(self):
        super().setUp()
        self.original = self.copy_small_program()
        self.whole = self.disassembled(self.original)

    def test_any_note_can_be_deleted(self):
        lines = self.whole.splitlines(keepends=True)
        note = re.compile(r"\s*//# (?!reference)")
        notes = [index for index, line in enumerate(lines) if note.match(line)]
        self.assertGreater(len(notes), 40)
        for index in notes:
            with self.subTest(lines[index]):
                self.assemble("".join(lines[:index] + lines[index + 1:]))
                ilk("dis", self.assembly)

    def test_all_notes_can_be_deleted(self):
        self.assertEqual(self.assemble(re.sub(r"//#.*", "", self.whole)), "")
        self.assertEqual(dotnet(self.assembly).stdout, SMALL_OUTPUT)

    def test_dangling_notes_are_dropped_with_a_warning(self):
        cases = {
            ("//# local total", "//# local gone"): "has no local `gone`",
            ("//# resume 1", ""): "`yield` and `resume` come in pairs",
            ("//# imports 1 { }", ""): "there are no `imports 1`",
            ("Small::Later(int32)\n      //#", "Small::Gone(int32)\n      //#"): "`kickoff` names",
            ("//# reproducible", "//# typeorder Gone"): "there is no class `Gone`",
            ("//# reproducible", "//# future 1"): "`future` is not a note",
        }
        for (old, new), message in cases.items():
            with self.subTest(message):
                said = self.assemble(self.replaced(self.whole, old, new))
                self.assertRegex(said, rf"Test.il:\d+:\d+: warning: .*{re.escape(message)}")
                self.assertEqual(dotnet(self.assembly).stdout, SMALL_OUTPUT)

    def test_deleted_accessor_is_dropped_with_a_warning(self):
        method = r"\.method [^{]*get_Unused\(\).*?end of method \S+"
        said = self.assemble(re.sub(method, "", self.whole, flags=re.S))
        self.assertIn("`get_Unused` with this signature, so the accessor is dropped", said)
        self.assertEqual(dotnet(self.assembly).stdout, SMALL_OUTPUT)

    def test_copied_state_machine_is_warned_of(self):
        method = re.search(r"\.method [^{]*MoveNext\(\).*?end of method \S+\n", self.whole, re.S)[0]
        copy = method.replace(" MoveNext()", " Copy()")
        said = self.assemble(self.whole.replace(method, copy + method))
        self.assertIn("two methods have this `kickoff`", said)
        self.assertIn("overrides `MoveNext` too", said)
        kept = re.findall(
            r"(?s)//# kickoff.*?end of method \S+::(\w+)", self.disassembled(self.assembly)
        )
        self.assertEqual(kept, ["MoveNext"])

    def test_files_are_found_only_beside_the_text(self):
        (self.folder / "moved").mkdir()
        self.text.rename(self.folder / "moved" / "Test.il")
        said = ilk("asm", "moved/Test.il", cwd=self.folder, status=1).stderr
        self.assertIn("cannot read moved/Test.il.d/win32.res", said)

    def test_added_local_is_in_the_pdb(self):
        self.assemble(self.replaced(self.whole, "int32 total,", "int32 total, [20] string mine,"))
        self.assertIn("//# local mine\n", self.disassembled(self.assembly))

    def test_later_format_is_refused(self):
        said = self.assemble(self.replaced(self.whole, "//# ilk 2", "//# ilk 3"), status=1)
        self.assertIn("format 3, from a later ilk", said)

    def test_debug_option_overrides_the_note(self):
        modes = {(): 0x107, ("--debug",): 0x101, ("--debug=impl",): 0x103, ("--debug=opt",): 0x003}
        for flags, expected in modes.items():
            self.assemble(self.whole, *flags)
            self.assertEqual(inspect(self.assembly)["debuggable"], [expected])
            self.assertIn(f"'{SMALL}'", ilk("dis", self.assembly).stdout)

    def test_pdb_follows_the_name_of_the_output(self):
        self.assemble(self.whole)
        (link,) = inspect(self.assembly)["pdbs"]
        self.assertIn("/Test.pdb ", link)
        self.assertTrue((self.folder / "Test.pdb").exists())


class AbsentPdb(TextTestCase):
    def setUp(self):
        super().setUp()
        self.original = self.copy_small_program()
        self.original.with_suffix(".pdb").unlink()
        self.whole = self.disassembled(self.original)

    def test_link_is_kept_while_nothing_moves(self):
        edited = self.replaced(self.whole, '"result "', '"another text "')
        edited = self.replaced(edited, "ldc.i4.6", "ldc.i4.5").replace("Mix(", "Blend(")
        self.assertEqual(self.assemble(edited), "")
        self.assertEqual(inspect(self.assembly)["pdbs"], inspect(self.original)["pdbs"])

    def test_link_is_dropped_when_something_moves(self):
        first = re.search(r"  \.method [^{]*Mix\(.*?end of method \S+\n", self.whole, re.S)[0]
        last = "} // end of class Small"
        edits = {
            "instruction": self.replaced(self.whole, "ldc.i4.6", "nop ldc.i4.6"),
            "method": self.replaced(self.whole.replace(first, ""), last, first + last),
        }
        for name, edited in edits.items():
            with self.subTest(name):
                self.assertIn("Small.pdb no longer fits", self.assemble(edited))
                ((path, identity, _),) = map(str.split, inspect(self.assembly)["pdbs"])
                self.assertNotIn(identity, inspect(self.original)["pdbs"][0])
                self.assertTrue(path.endswith("/Small.pdb"))

    def test_link_is_dropped_when_a_method_takes_the_row_of_one_with_its_shape(self):
        def text(*names):
            return "".join(f".method public static void {n}() {{ .line 1 ret }}" for n in names)

        self.assemble(".assembly Test {} " + text("A", "B"))
        self.assembly.with_suffix(".pdb").unlink()
        whole = self.disassembled(self.assembly)
        self.assertEqual(self.assemble(whole.replace(" B(", " New(")), "")
        moved = whole.replace(" B(", " New(").replace(" A(", " B(")
        self.assertIn("no longer fits", self.assemble(moved))

    def test_link_is_dropped_when_a_token_that_the_pdb_may_name_changes(self):
        edits = {
            "no layout": re.sub(r"//# layout .*", "", self.whole),
            "locals": self.replaced(self.whole, ".locals init (int32", ".locals init (uint32"),
            "type": self.replaced(self.whole, "\n.class ", "\n.class First {}\n.class "),
        }
        for name, edited in edits.items():
            with self.subTest(name):
                self.assertIn("Small.pdb no longer fits", self.assemble(edited))
                self.assertNotEqual(inspect(self.assembly)["pdbs"], inspect(self.original)["pdbs"])


class Signing(TextTestCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.key = cls.shared / "key.snk"
        dotnet(inspector(), "key", cls.key, 2048)
        cls.signed = compile_program(cls.shared / "Small.dll", SMALL, flags=[f"-keyfile:{cls.key}"])
        cls.by_compiler = inspect(cls.signed)

    def test_another_key_is_reported(self):
        dotnet(inspector(), "key", other := self.folder / "other.snk", 1024)
        whole = self.disassembled(self.signed)
        self.assertIn("public key token changes", self.assemble(whole, "--key", other))
        self.assertEqual(self.assemble(whole, "--key", self.key), "")

    def test_key_signs_as_the_compiler_does(self):
        self.assertEqual(self.by_compiler["signature"], "valid")
        self.assemble_main("ldc.i4.4 ret", "--key", self.key)
        facts = inspect(self.assembly)
        for fact in ("signature", "publicKey", "flags"):
            self.assertEqual(facts[fact], self.by_compiler[fact])
        dotnet(self.assembly, status=4)

    def test_unedited_text_keeps_the_signature(self):
        self.assertEqual(ilk("dis", self.signed, "-o", self.text).stderr, "")
        rebuilt = self.folder / "Small.dll"
        for flags in ((), ("--key", self.key)):
            self.assertEqual(ilk("asm", *flags, self.text, "-o", rebuilt).stderr, "")
            self.assert_same_bytes(self.signed, rebuilt)

    def test_an_edit_zeroes_the_signature_without_the_key(self):
        edited = self.replaced(self.disassembled(self.signed), "ldc.i4.6", "ldc.i4.5")
        for flags, expected in (((), "zeros"), (("--key", self.key), "valid")):
            said = self.assemble(edited, *flags)
            self.assertEqual(said.count("strong-name signature is dropped"), not flags)
            facts = inspect(self.assembly)
            self.assertEqual(facts["signature"], expected)
            self.assertEqual(facts["flags"], self.by_compiler["flags"])

    def test_public_key_only_leaves_room(self):
        self.assemble_main("ldc.i4.0 ret", "--key", f"{self.key}.public")
        facts = inspect(self.assembly)
        self.assertEqual(facts["signature"], "zeros")
        self.assertEqual(facts["publicKey"], self.by_compiler["publicKey"])

    def test_bad_keys(self):
        key = self.key.read_bytes()
        cases = {
            "not a strong-name key": b"-----BEGIN PRIVATE KEY-----",
            "the key is cut short": key[:300],
            "the key is damaged": key[:300] + bytes(8) + key[308:],
        }
        for message, content in cases.items():
            (self.folder / "bad.snk").write_bytes(content)
            self.assertIn(message, self.assemble_main("ldc.i4.0 ret", "--key", "bad.snk", status=1))
            self.assertFalse(self.assembly.exists())


class Determinism(TextTestCase):
    def test_bytes_do_not_depend_on_the_threads(self):
        large = sdk() / "Roslyn" / "bincore" / "Microsoft.CodeAnalysis.dll"
        results = set()
        for threads in ("1", "2", "7"):
            environment = dict(os.environ, ILK_THREADS=threads)
            ilk("dis", large, "-o", self.text, env=environment)
            ilk("asm", "--debug", self.text, env=environment)
            files = (self.text, self.assembly, self.assembly.with_suffix(".pdb"))
            results.add(tuple(path.read_bytes() for path in files))
        self.assertEqual(len(results), 1)


class LateContext(TextTestCase):
    """Methods are parsed while the declarations after them are still being read."""

    METHOD = """.method static void M%d() {
        .custom instance void [A]T::.ctor(class [mscorlib]System.Type) = { type([A]U) }
        .locals (int32 V_0) .maxstack 1 .data &(D) ldtoken .base pop ret
    }\n"""

    def test_a_later_declaration_still_gives_earlier_methods_their_meaning(self):
        methods = "".join(self.METHOD % number for number in range(2000))
        start = ".assembly extern mscorlib { .ver 4:0:0:0 } .assembly Late {} .data D = int8\n"
        start += f".class C extends [mscorlib]System.Object {{ {methods} }}\n"
        text, nothing, output = (self.folder / name for name in ["Late.il", "No.il", "Late.dll"])
        nothing.write_text("// Several files are never read that way.\n")
        results = set()
        for late in [
            "",
            "//# ilk 2",
            "//# machine 0x8664 64",
            "//# pdb embedded",
            ".assembly extern A { .ver 1:2:3:4 }",
            ".class C extends [mscorlib]System.Exception {}",
        ]:
            with self.subTest(late):
                declared = "" if "extern" in late else ".assembly extern A { .ver 0:0:0:0 }\n"
                text.write_text(f"{declared}{start}{late}\n")
                ilk("asm", text, nothing, "-o", output)
                expected = output.read_bytes()
                ilk("asm", text, "-o", output, env=dict(os.environ, ILK_THREADS="4"))
                self.assertEqual(output.read_bytes(), expected)
                results.add(expected)
        self.assertEqual(len(results), 6)
