"""The `token` notes, which keep the numbers of references for a program that computes them."""

import re
import shutil

from support import PROGRAMS, TestCase, compile_program, dotnet, ilk, without_layout

HEADER = "//# ilk 1\n.assembly extern Other { .ver 1:0:0:0 }\n.assembly Test {}\n"


def pins_of(text):
    return re.findall(r"^//# token (\w+) ?(.*)", text, re.MULTILINE)


class CompiledProgram(TestCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        source = PROGRAMS / "obfuscated" / "Tokens.cs"
        cls.original = compile_program(cls.shared / "App.dll", source, pdb=None)
        cls.output = dotnet(cls.original).stdout
        cls.text = ilk("dis", "--keep-tokens", cls.original).stdout

    def output_of(self, text):
        shutil.copy(self.original.with_suffix(".runtimeconfig.json"), self.folder)
        said = ilk("asm", "-", "-o", self.folder / "App.dll", input=text).stderr
        self.assertEqual(said, "")
        return dotnet(self.folder / "App.dll").stdout

    def test_each_token_means_the_same(self):
        self.assertRegex(self.output, r"(?s)\n01 20 .*\n0a 20 .*\n1b 3 .*\n2b 1 ")
        self.assertEqual(self.output_of(without_layout(self.text.encode()).decode()), self.output)
        self.assertEqual(self.output_of(self.text), self.output)
        self.assertEqual(ilk("dis", "--keep-tokens", self.folder / "App.dll").stdout, self.text)

    def test_without_the_flag_only_the_layout_keeps_them(self):
        text = ilk("dis", self.original).stdout
        self.assertEqual(pins_of(text), [])
        self.assertEqual(self.output_of(text), self.output)
        self.assertNotEqual(self.output_of(without_layout(text.encode()).decode()), self.output)

    def test_a_new_reference_comes_after_the_old(self):
        call = "call bool [System.Runtime]System.GC::TryStartNoGCRegion(int64)"
        added = f".method static void Added() {{ ldc.i8 1 {call} pop ret }}\n"
        lines = self.output_of(added + self.text).splitlines()
        new = [line for line in lines if line not in self.output.splitlines()]
        self.assertEqual(len(lines), len(self.output.splitlines()) + 2)
        self.assertEqual([line.split()[2] for line in new], ["System.GC", "System.GC"])

    def test_text_for_comparing_cannot_keep_them(self):
        said = ilk("dis", "--keep-tokens", "--diffable", self.original, status=2).stderr
        self.assertIn("--diffable changes tokens", said)


class Notes(TestCase):
    def pins_after(self, text, *flags):
        """What `asm` said, and the notes of its result."""
        said = ilk("asm", "-", "-o", self.folder / "Test.dll", input=HEADER + text).stderr
        self.again = ilk("dis", *flags, self.folder / "Test.dll").stdout
        return said, pins_of(self.again)

    def test_bytes_after_a_signature_come_back_with_the_tokens_that_they_may_hold(self):
        said, pins = self.pins_after(
            """.field static int32 F
            //# cell signature (06 08 01 00 00 0A)
            //# token 0x0a000001 method void [Other]A::Unused()
            """
        )
        self.assertEqual(said, "")
        self.assertRegex(self.again, r"//# cell signature \( ?06 08 01 00 00 0A ?\)")
        self.assertIn(("0x0a000001", "method void [Other]A::Unused()"), pins)

    def test_gaps_repeats_and_references_to_later_rows(self):
        wanted = [
            ("0x01000001", "[Other]Outer/Inner"),
            ("0x01000002", ""),
            ("0x01000003", "[Other]Outer"),
            ("0x01000004", "[Other]Outer"),
            ("0x0a000001", "method void C::Inherited()"),
            ("0x0a000002", "method void C::Own<[1]>()"),
            ("0x1b000001", "int32 modopt(int8[])[]"),
            ("0x1b000002", "int8[]"),
            ("0x2b000001", ""),
            ("0x2b000002", "method void C::Own<int8>()"),
        ]
        notes = [f"//# token {token} {what}\n" for token, what in reversed(wanted) if what]
        own = ".class C extends [Other]Outer { .method public static void Own<T>() { ret } }\n"
        self.assertEqual(self.pins_after(own + "".join(notes), "--keep-tokens"), ("", wanted))

    def test_references_that_split_one_name_differently(self):
        said, pins = self.pins_after(
            """//# typename '' 'A.B$PST01000002'
            .field public static class [Other]A.B Usual
            .field public static class [Other]'A.B$PST01000002' Dotted
            """
        )
        expected = [("0x01000001", "[Other]A.B"), ("0x01000002", "[Other]A.B$PST01000002")]
        self.assertEqual((said, pins), ("", expected))
        image = (self.folder / "Test.dll").read_bytes()
        self.assertIn(b"\0A.B\0", image)
        self.assertNotIn(b"$PST", image)

    def test_a_mark_chooses_among_references_that_are_alike(self):
        self.pins_after(
            """//# typename '' 'A.B$PST01000002'
            //# typename '' 'A.B$PST01000003'
            //# token 0x01000001 [Other]A.B
            //# token 0x01000002 [Other]'A.B$PST01000002'
            //# token 0x01000003 [Other]'A.B$PST01000003'
            .method static void M() {
                ldtoken [Other]'A.B$PST01000002' ldtoken [Other]'A.B$PST01000003' pop pop ret
            }
            """
        )
        self.assertEqual(re.findall(r"ldtoken .*PST(\d+)", self.again), ["01000002", "01000003"])

    def test_a_note_that_cannot_be_met_is_dropped(self):
        cases = {
            "0x01000001 [Other]B": "has the token of another",
            "0x02000001 [Other]B": "has a token that no reference can have",
            "0x01000000 [Other]B": "has a token that no reference can have",
            "0x01ffffff [Other]B": "has a token that no reference can have",
            "0x1b000001 class Gone[]": "names something that is not in the text",
            "0x0a000001 [Other]A": "is of another kind",
        }
        for note, reason in cases.items():
            with self.subTest(note):
                text = f"//# token 0x01000001 [Other]A\n//# token {note}\n"
                said, pins = self.pins_after(text, "--keep-tokens")
                self.assertRegex(said, f":5:11: warning: .*{reason}")
                self.assertEqual([pin for pin in pins if pin[1]], [("0x01000001", "[Other]A")])

    def test_a_note_hides_no_error(self):
        text = HEADER + "//# token 0x1b000001 class Gone[]\n.class C extends class Gone[] {}\n"
        said = ilk("asm", "-", "-o", self.folder / "Test.dll", input=text, status=1).stderr
        self.assertIn("there is no class `Gone`", said)
