"""Text that is wrong."""

import os
import re

from inspection import TextTestCase, small_program
from support import ilk


def places(said):
    return re.findall(r"^Test.il:(\d+:\d+): error", said, re.M)


class Errors(TextTestCase):
    def test_error_has_place_line_caret_and_expectation(self):
        self.assertEqual(
            self.assemble_main('\tldstr "ü" ldc.i4 oops\n ret', status=1),
            "Test.il:3:19: error: expected a whole number, but found `oops`\n"
            '\tldstr "ü" ldc.i4 oops\n'
            "\t                 ^\n"
            "ilk: error: Test.il has 1 error, so nothing was written\n",
        )

    def test_each_error_is_reported_once_and_in_order(self):
        said = self.assemble(
            ".assembly Test { .ver 1:2:x:4 }\n"
            ".class publik Wrong {\n"
            "  .field int33 count\n"
            "  .method static void A() {\n"
            "    ldc.i4.9\n"
            "    call void B(\n"
            "    ldloc missing\n"
            "  }\n"
            "  .method static void B() { br nowhere }\n"
            "  .method static void C() { br nowhere }\n"
            "  .feild int32 x\n"
            "}\n",
            status=1,
        )
        expected = ["1:27", "2:15", "3:10", "5:5", "7:5", "7:11", "9:32", "10:32", "11:3"]
        self.assertEqual(places(said), expected)

    def test_messages_in_a_body(self):
        cases = {
            "ldarg who": "the method has no parameter `who`",
            "ldloc what": "the method has no local `what`",
            "a: a: br a": "more than one label `a`",
            "a.b: ret": "a name with a dot needs 'quotes' here",
            ".locals (int32 a.b)": "a name with a dot needs 'quotes' here",
            "call vararg void A::B(... int32)": "expected `,`, but found `int32`",
            "ldsfld int32 A::.ctor": "expected a name",
            "ldc.i4.s 300": "expected a number from -128 to 255",
            "ldc.i4 09": "a number that starts with 0 is octal",
            "ldc.i8 0x10000000000000000": "expected a number from -9223372036854775808",
            'ldstr "open': "the closing quote is missing",
            "ldc.r4 (00 00)": "expected 4 bytes, but found 2",
            "ldtoken !T": "the class has no generic parameter `T`",
            "box Missing": "there is no class `Missing`",
            "call void Missing()": "there is no global method `Missing`",
            "call void Some.Class M()": "expected `(`, but found `M`",
            ".locals (String s)": "a name needs `class` or `valuetype`",
            ".locals (int32 value)": "expected `,` or `)`, but found `value`",
            ".locals ([0] int32 a, [0] string b)": "local 0 has been declared with another type",
            ".try { nop } ret": "expected `catch`, `filter`, `finally` or `fault`",
            ".line 9,8 : 1,2": "ends before it starts",
            ".param [1]": "expected a number from 0 to 0",
            "//# scope imports x {": "expected a whole number",
            "nop /* never closed": "this comment is never closed",
            "box " + "int32" + "[]" * 1000: "nested more than 256 deep",
            "{" * 1000 + "}" * 1000: "nested more than 256 deep",
        }
        for body, message in cases.items():
            with self.subTest(message):
                self.assertIn(message, self.assemble_main(body, status=1))

    def test_messages_in_declarations(self):
        cases = {
            ".class C {": "expected a `}` to close this block",
            ".class C {} }": "but found `}`",
            ".field int32 add": "one that is also a keyword needs 'quotes'",
            ".field int32 a .field int32 a": "already has a field `a`",
            ".method void M() { ret } .method void M() { ret }": "already has a method `M`",
            ".method void A() { .entrypoint } .method void B() { .entrypoint }": "another `.entry",
            ".field int32 a at Nowhere": "there is no `.data` with the label `Nowhere`",
            ".class C extends C/Inner {}": "has no nested class `Inner`",
            ".mresource public Gone {}": "cannot read Gone: No such file",
            ".mresource public Device as '/dev/zero' {}": "not a regular file",
            "//# win32resources 'Test.il'": "not a .res file",
            ".class extern T { .file gone }": "there is no `.file gone`",
            ".file alignment 0x300": "expected a power of two",
            ".assembly Test { .publickeytoken = (00) }": "but found `.publickeytoken`",
            ".assembly extern Other { .hash algorithm 1 }": "but found `algorithm`",
            ".assembly Again {}": "declared its assembly already",
        }
        for text, message in cases.items():
            with self.subTest(message):
                said = self.assemble(".assembly Test {}\n" + text, status=1)
                self.assertIn(message, said)
                self.assertRegex(said, r"Test.il:2:\d+: error")

    def test_text_in_another_encoding_is_refused(self):
        for line in ('.field string s = "Grüße"', ".field int32 'Grüße'", ".field int32 Grüße"):
            with self.subTest(line):
                self.assertIn("not UTF-8", self.assemble(line.encode("cp1252"), status=1))

    def test_files_that_are_not_text(self):
        cases = {
            "it is an assembly": small_program().read_bytes(),
            "UTF-16 without a byte order mark": ".assembly Test {}".encode("utf-16-le"),
            "the file is empty": b"",
        }
        for message, content in cases.items():
            self.assertIn(message, self.assemble(content, status=1))

    def test_failure_leaves_earlier_output(self):
        self.assemble_main("ldc.i4.0 ret", "--debug")
        before = {name: (self.folder / name).read_bytes() for name in os.listdir(self.folder)}
        for wrong in ("ldc.i4 ret", "box Missing ret"):
            self.assemble_main(wrong, "--debug", status=1)
            after = {name: (self.folder / name).read_bytes() for name in os.listdir(self.folder)}
            self.assertEqual({**after, "Test.il": before["Test.il"]}, before)

    def test_output_never_replaces_the_text(self):
        said = self.assemble(".assembly Test {}", "-o", "Test.il", status=1)
        self.assertIn("would replace the input Test.il", said)
        self.assertEqual(self.text.read_text(), ".assembly Test {}")

    def test_missing_files_and_folders(self):
        self.assertIn("cannot read gone.il", ilk("asm", "gone.il", status=1).stderr)
        said = self.assemble(".assembly Test {}", "-o", "gone/Test.dll", status=1)
        self.assertIn("cannot write gone/Test.dll: No such file", said)
