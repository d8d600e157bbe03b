"""compat/ildasm: Microsoft's command line."""

import html
import re

from inspection import IL, SMALL, SMALL_OUTPUT, TextTestCase, inspect, small_program
from support import ILASM, ILDASM, compile_program, dotnet, ilk, line_of, run


def methods_in(text):
    return re.findall(r"end of method \S+::(.*)", text)


class Ildasm(TextTestCase):
    def shown(self, *flags, assembly=None):
        return run(ILDASM, assembly or small_program(), *flags, cwd=self.folder).stdout

    def test_text_is_in_their_dialect(self):
        self.assemble(
            ".assembly Test {} .class C { .field public static literal float64 F = float64(3.0)"
            " .field public static literal int64 L = int64(1) .property int32 P() {}"
            ' .method public static void M() { ldc.r8 100.0 ldstr "é" ldstr "why?%s" ret } }'
            % ("x" * 60)
        )
        text = self.shown(assembly=self.assembly)
        for part in (
            "float64(3.0000000000000000)",
            "int64(0x1)",
            ".property callconv(8) int32 P()",
            "ldc.r8     100\n",
            "ldstr      bytearray (E9 00 )",
            f'ldstr      "why\\?{"x" * 46}"\n    + "{"x" * 14}"\n',
        ):
            self.assertIn(part, text)

    def test_pdb_is_read_only_on_request(self):
        self.assertNotRegex(self.shown(), r"\.line|total")
        self.assertRegex(self.shown("/linenum"), r"(?s)\[0\] int32 total.*\.line ")
        self.assertIn("int total = a * b;", self.shown("-SOURCE"))

    def test_what_each_flag_adds(self):
        cases = {
            "-BYTES": "IL_0003:  /* 5A   |                  */ mul",
            "-TOKENS": ".method /*06000001*/ private",
            "-RAWEH": " catch [System.Runtime]System.Exception handler IL_",
            "-QUOTEALLNAMES": "['System.Runtime']'System'.'Object'::.ctor()",
            "-CAVERBAL": "= {property bool 'WrapNonExceptionThrows' = bool(true)}",
            "-TYPELIST": ".typelist\n{\n  Small\n  Small/",
            "-HEADERS": "// Machine:                     0x0000014c",
            "-STATS": f"// File size                {small_program().stat().st_size:10} (100.00%)",
            "-CLASSLIST": "// Class private auto ansi beforefieldinit Small\n",
            "-METADATA": "//   02000002: FLAGS=0x100000 NAME='Small'",
            "-METADATA=SCHEMA": "//     MVID                 2 bytes",
            "-MET:CSV": "// Module                          1 rows of 10 bytes",
            "-METADATA=HEAPS": ': "result "\n',
        }
        plain = self.shown("/nobar", "/text")
        for flag, added in cases.items():
            with self.subTest(flag):
                self.assertNotIn(added, plain)
                self.assertIn(added, self.shown(flag))
        everything = self.shown("-all")
        for flag in ("-BYTES", "-TOKENS", "-HEADERS", "-STATS"):
            self.assertIn(cases[flag], everything)

    def test_what_flags_leave_out(self):
        self.assertNotIn(".custom", self.shown("-NOCA"))
        self.assertNotIn("IL_", self.shown("-NOIL"))
        self.assertEqual(methods_in(self.shown("-ITEM=Small::Mix")), ["Mix"])
        self.assertEqual(methods_in(self.shown("/item:Small::Mix(int32(int32,int32))")), ["Mix"])
        run(ILDASM, small_program(), "-ITEM=Small::Mix(void())", status=1)
        self.assertEqual(methods_in(self.shown("-PUBONLY")), [])
        self.assertEqual(methods_in(self.shown("-VIS=ASM+PUB")), [".ctor"])

    def test_every_style_assembles_to_the_same(self):
        ilk("asm", IL / "rare.il", "-o", self.folder / "rare.dll")
        originals = [
            self.folder / "rare.dll",
            compile_program(self.folder / "Small.dll", SMALL, pdb=None),
        ]
        styles = (
            "",
            "-raweh -unicode",
            "-all -utf8",
            "-quoteallnames -caverbal -forward -typelist",
        )
        for original in originals:
            for style in styles:
                with self.subTest(original.name, style=style):
                    self.shown("-out=x.il", *style.split(), assembly=original)
                    kind = "-dll" if original.name == "rare.dll" else "-exe"
                    run(ILASM, "x.il", kind, "-quiet", "-output=Test.dll", cwd=self.folder)
                    # As with Microsoft's tools, references are renumbered and the MVID is new.
                    self.assert_no_difference(original, self.assembly, "--ignore", "mvid")
                    self.assert_same_text(original, self.assembly, "-I", "^//# mvid ")

    def test_encodings(self):
        for flag, mark in (
            ("-nobar", b"//"),
            ("-utf8", b"\xef\xbb\xbf//"),
            ("-unicode", b"\xff\xfe/\0"),
        ):
            self.shown(flag, "/out:x.il")
            self.assertTrue((self.folder / "x.il").read_bytes().startswith(mark))

    def test_names_stay_text_in_html_and_rtf(self):
        self.assemble(".assembly Test {} .class '<b>&{\\\\é}' {}")
        page = self.shown("-HTML", assembly=self.assembly)
        body = re.sub("</?span[^>]*>", "", page.split("<pre>\n")[1].split("</pre>")[0])
        self.assertNotIn("<", body)
        self.assertEqual(html.unescape(body), self.shown(assembly=self.assembly))
        self.assertIn("'<b>&\\{\\\\\\\\\\u233?\\}'", self.shown("-RTF", assembly=self.assembly))

    def test_both_recipes(self):
        app = self.copy_small_program()
        for flags, file, line in (
            (["/linenum"], SMALL, "return total"),
            ([], app.parent / "t.il", "IL_0003:  mul"),
        ):
            run(ILDASM, "Small.dll", "/out=t.il", *flags, cwd=app.parent)
            run(ILASM, "t.il", "/debug", "/output=Small.dll", cwd=app.parent)
            self.assertEqual(inspect(app)["debuggable"], [0x101])
            self.assertEqual(dotnet(app).stdout, SMALL_OUTPUT)
            commands = [
                "-ex",
                f"break {file.name}:{line_of(file, line)}",
                "-ex",
                "run",
                "-ex",
                "backtrace",
            ]
            said = ilk("debug", "--batch", *commands, app).stdout
            self.assertIn(f"#0  Small.Mix(a = 6, b = 7) at {file.name}:", said)

    def test_wrong_calls(self):
        cases = {
            "-PROJECT": "-PROJECT: Refused",
            "-R2RNATIVEMETADATA": "-R2RNATIVEMETADATA: Refused",
            "-OBJECTFILE=x.obj": "-OBJECTFILE: Refused",
            "-VIS=ALL": "-VISIBILITY takes",
            "-METADATA=ALL": "-METADATA takes",
            "-BOGUS": "unknown flag",
            "second.dll": "expected one assembly",
        }
        for argument, message in cases.items():
            self.assertIn(message, run(ILDASM, small_program(), argument, status=1).stderr)
        self.assertIn("Usage: ildasm", run(ILDASM, "-?").stdout)
