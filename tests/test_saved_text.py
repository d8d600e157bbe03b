"""IL, scripts, lists and sources, in the forms in which people save and paste them."""

import codecs
import re

from debugging import debug, program
from inspection import TextTestCase
from support import TestCase, compile_program, ilk

NO_BREAK = "\u00a0"
FORMS = {
    "UTF-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16LE": lambda text: codecs.BOM_UTF16_LE + text.encode("utf-16-le"),
    "UTF-16BE": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "UTF-32LE": lambda text: codecs.BOM_UTF32_LE + text.encode("utf-32-le"),
    "UTF-32BE": lambda text: codecs.BOM_UTF32_BE + text.encode("utf-32-be"),
    "CR LF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "no-break spaces": lambda text: text.replace(" ", NO_BREAK).encode(),
    "narrow spaces": lambda text: text.replace(" ", "\u202f").encode(),
}
FILLER = "    nop\n" * 300  # Enough for a line ending to lie across any boundary.
# It has no space within quotes.
IL = f"""// A comment
.assembly Test {{}}
//# mvid '01234567-89ab-cdef-0123-456789abcdef'
.data Bytes = bytearray (1 2 0A )
.class public Grüße {{
  .method static int32 Main() {{ .entrypoint // Another
{FILLER}    ldstr "😀\\
" pop
    ldc.i4 7 ret
  }}
}}
"""


class Assembler(TextTestCase):
    def test_each_form_gives_the_same_assembly(self):
        self.assemble(IL)
        expected = self.assembly.read_bytes()
        for name, save in FORMS.items():
            with self.subTest(name):
                self.assertEqual(self.assemble(save(IL)), "")
                self.assertEqual(self.assembly.read_bytes(), expected)

    def test_each_form_gives_the_same_place_for_an_error(self):
        for name, save in FORMS.items():
            with self.subTest(name):
                said = self.assemble(save(IL.replace("ldc.i4 7", "ldc.i4 x")), status=1)
                self.assertRegex(said, r"^Test.il:309:12: error: .*\n\s+ldc.i4\sx\sret\n {11}\^\n")

    def test_quoted_text_stays_as_it_is(self):
        self.assemble(f""".class 'a{NO_BREAK}b' {{ .field string s = "c{NO_BREAK}\rd" }}""")
        text = self.disassembled(self.assembly)
        self.assertIn(f"'a{NO_BREAK}b'", text)
        self.assertIn(f'"c{NO_BREAK}\\rd"', text)

    def test_files_that_were_joined_with_their_marks(self):
        self.assemble(".assembly Test {}\n".encode("utf-8-sig") + ".class C {}".encode("utf-8-sig"))
        self.assertRegex(self.disassembled(self.assembly), r"\.class .* C\b")

    def test_what_cannot_be_read_is_named(self):
        cases = {
            "not UTF-8": f".class{NO_BREAK}C {{}}".encode("cp1252"),
            "control character": ".class C {}\u2028// Comment\u2028.class D {}".encode(),
            "UTF-16LE, but is damaged at byte 4": b'\xff\xfe"\x00\x00\xd8"\x00',
        }
        for message, text in cases.items():
            self.assertIn(message, self.assemble(text, status=1))

    def test_text_that_defines_nothing(self):
        texts = [" \n", "// A comment", "#ifdef NO\n.class C {}\n#endif", ".assembly extern A {}"]
        for text in texts:
            with self.subTest(text):
                self.assertIn("the text defines nothing", self.assemble(text, status=1))
                self.assertFalse(self.assembly.exists())

    def test_pathmap_gives_the_same_bytes_from_two_folders(self):
        results = []
        (self.folder / "link").symlink_to("two")
        for name, rule in [("one", "."), ("two", self.folder / "link")]:
            folder = self.folder / name
            folder.mkdir()
            (folder / "Main.il").write_text('#include "Part.il"\n')
            (folder / "Part.il").write_text(IL, encoding="utf-8")
            ilk("asm", "--debug", "--pathmap", f"{rule}=/src", "Main.il", cwd=folder)
            results.append([(folder / name).read_bytes() for name in ("Main.dll", "Main.pdb")])
        self.assertEqual(*results)
        documents = re.findall(r"document '(.*?)'", ilk("dis", folder / "Main.dll").stdout)
        self.assertEqual(documents, ["/src/Main.il", "/src/Part.il"])


class ScriptsAndLists(TextTestCase):
    def test_a_script_in_each_form(self):
        script = self.folder / "script"
        for name, save in FORMS.items():
            script.write_bytes(save("# A comment\nbreak Program.Mix\n\nnonsense\n"))
            with self.subTest(name):
                result = debug(program("Basic.cs"), flags=["-x", script], status=1)
                self.assertIn("Breakpoint 1", result.stdout)
                self.assertIn("script:4: ", result.stderr)

    def test_a_list_in_each_form(self):
        self.assemble(".assembly Library { .ver 1:2:3:4 }", "-o", "Bibliothèque")
        for name, save in FORMS.items():
            (self.folder / "list").write_bytes(save("# A comment\n\n Bibliothèque \n"))
            with self.subTest(name):
                self.assemble(".assembly extern Library {} .assembly Test {}", "-r", "@list")
                self.assertIn(".ver 1:2:3:4", ilk("dis", self.assembly).stdout)

    def test_what_cannot_be_read_is_named(self):
        cases = {
            "without a byte order mark": "a b\n".encode("utf-16-le"),
            "no-break space": f"a{NO_BREAK}b\n".encode(),
            "not UTF-8": "Bibliothèque\n".encode("cp1252"),
        }
        for message, content in cases.items():
            (self.folder / "list").write_bytes(content)
            self.assertIn(message, self.assemble(".assembly Test {}", "-r", "@list", status=1))


class Sources(TestCase):
    def shown(self, name, content, *flags):
        source = self.folder / name
        source.write_bytes(content)
        assembly = compile_program(self.folder / "App.dll", source, target="library", flags=flags)
        return ilk("dis", "--source", assembly).stdout

    def assert_line_agrees(self, text, word):
        """The compiler read the word into a string, and the line that holds it is shown."""
        self.assertRegex(text, rf'//.*"{word}".*\n(.*\.line .*\n)?.*ldstr +"{word}"')

    def test_the_code_page_is_the_compilers(self):
        for page, word in [(1252, "café…"), (932, "表示~"), (949, "똠방")]:
            text = f'class C {{\n  static string M() =>\n    "{word}";\n}}\n'
            with self.subTest(page):
                shown = self.shown("C.cs", text.encode(f"cp{page}"), f"-codepage:{page}")
                self.assert_line_agrees(shown, word)

    def test_a_mark_overrules_the_code_page(self):
        text = 'class C {\r// 1\u2028// 2\x85static string M() =>\r\n"café"; }'
        self.assert_line_agrees(self.shown("C.cs", text.encode("utf-16"), "-codepage:1252"), "café")

    def test_fsharp_ends_lines_only_at_a_line_feed(self):
        text = 'module M\n// 1\u2028 2\x85 3\n(* 4\r5 *)\nlet f () =\r\n    "café"\n'
        self.assert_line_agrees(self.shown("M.fs", text.encode()), "café")

    def test_the_code_page_that_the_compiler_fell_back_on(self):
        """A compiler records one only on Windows, so the PDB is made from text."""
        (self.folder / "Old.cs").write_bytes("привет".encode("cp1251"))
        (self.folder / "New.cs").write_text("пока", encoding="utf-8")
        (self.folder / "App.il").write_text(
            '//# option "fallback-encoding" "windows-1251"\n'
            ".language '3f5162f8-07c6-11d3-9053-00c04fa302a1'\n"
            ".method static void M() { .line 1 'Old.cs' nop .line 1 'New.cs' ret }"
        )
        ilk("asm", "App.il", cwd=self.folder)
        text = ilk("dis", "--source", "App.dll", cwd=self.folder).stdout
        self.assertRegex(text, "(?s)привет.*пока")


class LongPaths(TestCase):
    def test_an_error_keeps_its_cause_and_the_ends_of_its_paths(self):
        for part in ("ü" * 100, "a name with spaces " * 10):
            folder = self.folder.joinpath(*[part] * 12)
            said = ilk("dis", folder / "App.dll", status=1).stderr
            self.assertRegex(said, "^ilk: error: cannot read /.*/App.dll: No such file")

    def test_a_cause_between_two_paths(self):
        folder = self.folder.joinpath(*["n" * 200] * 12)
        folder.mkdir(parents=True)
        (folder / "App.il").write_text(".assembly App {}")
        said = ilk("asm", folder / "App.il", "-o", folder / "App.il", status=1).stderr
        self.assertRegex(said, "n/App.il: that would replace the input /.*n/App.il\n")
