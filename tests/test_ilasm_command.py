"""compat/ilasm: Microsoft's command line."""

import os

from inspection import SMALL_OUTPUT, TextTestCase, inspect, inspector, named
from support import ILASM, dotnet, ilk, run, write_runtime_config

PROGRAM = """.assembly Test {}
.class C { .method static void A() { ret } .method static void B() { ret } }
.method static int32 Main() { .entrypoint .maxstack 1 .locals init (int32 x)
  ldc.i4 3 stloc x br end end: ldloc x ldc.i4 100 add ret }
"""


class Ilasm(TextTestCase):
    def setUp(self):
        super().setUp()
        self.text.write_text(PROGRAM)

    def ilasm(self, *arguments, status=0, **options):
        return run(ILASM, *arguments, cwd=self.folder, status=status, **options)

    def built(self, *flags):
        self.ilasm("Test.il", "-DLL", *flags)
        return inspect(self.assembly)

    def test_default_names_and_kinds(self):
        self.ilasm("Test")
        self.assertEqual(sorted(os.listdir(self.folder)), ["Test.exe", "Test.il"])
        self.assertEqual(inspect(self.folder / "Test.exe")["coff"]["Characteristics"] & 0x2000, 0)
        self.assertEqual(self.built()["coff"]["Characteristics"] & 0x2000, 0x2000)

    def test_spellings_of_a_flag(self):
        for number, flag in enumerate(("-OUTPUT=", "-out:", "/Out=", "/outputfile:")):
            self.ilasm(self.text, f"{flag}{self.folder}/{number}.dll")
            self.assertTrue((self.folder / f"{number}.dll").exists())

    def test_what_it_prints(self):
        self.assertEqual(self.ilasm("Test.il", "-QUIET", "-NOLOGO").stdout, "")
        self.assertRegex(self.ilasm("Test.il").stdout, r"(?s)\Ailk .*completed successfully")
        self.assertNotIn("ilk ", self.ilasm("Test.il", "-nologo").stdout)
        self.assertRegex(self.ilasm("Test.il", "-quiet", "-clock").stdout, r"Total run \d+ ms")
        self.assertIn("-OUTPUT=FILE", self.ilasm("-?").stdout)
        self.assertIn("Usage: ilasm", self.ilasm(status=1).stdout)

    def test_error_has_the_format_that_msbuild_reads(self):
        self.text.write_text(PROGRAM.replace("ldc.i4 3", "ldc.i4 three"))
        said = self.ilasm("Test.il", status=1).stderr
        self.assertIn("Test.il(4) : error : expected a whole number, but found `three`\n", said)

    def test_text_is_taken_as_written(self):
        self.text.write_text(PROGRAM.replace("ldc.i4 100", "ldc.i4.s 0x164"))
        main = named(self.built()["methods"], "Main")
        self.assertEqual((main["maxStack"], main["code"][-8:]), (1, "1F64582A"))
        self.text.write_text(PROGRAM.replace("ldc.i4 100", "ldc.i4 0x100000000"))
        self.assertIn("expected a number from", self.ilasm("Test.il", status=1).stderr)

    def test_debug_flags(self):
        cases = {
            "-PDB": [],
            "-DEBUG": [0x101],
            "-DEB=IMPL": [0x103],
            "-debug:opt": [3],
            "-DEBUG=7": [7],
        }
        self.assertEqual(self.built()["pdbs"], [])
        for flag, attribute in cases.items():
            self.assertEqual(self.built(flag)["debuggable"], attribute)
            self.assertIn(".line 4,4 : 3,11 ", ilk("dis", self.assembly).stdout)

    def test_header_flags(self):
        cases = {
            "-PE64": ("coff", "Machine", 0x8664),
            "-X64": ("header", "Magic", 0x20B),
            "-ARM": ("coff", "Machine", 0x1C4),
            "-ARM64": ("coff", "Machine", 0xAA64),
            "-APPCONTAINER": ("header", "DllCharacteristics", 0x9560),
            "-HIGHENTROPYVA": ("header", "DllCharacteristics", 0x8560),
            "-NOCORSTUB": ("header", "AddressOfEntryPoint", 0),
            "-STRIPRELOC": (
                "header",
                "BaseRelocationTableDirectory",
                {"RelativeVirtualAddress": 0, "Size": 0},
            ),
            "-SUBSYSTEM=2": ("header", "Subsystem", 2),
            "-SSVER=6.2": ("header", "MinorSubsystemVersion", 2),
            "-ALIGNMENT=4096": ("header", "FileAlignment", 4096),
            "-BASE=0x10000000": ("header", "ImageBase", 0x10000000),
            "-STACK=0x200000": ("header", "SizeOfStackReserve", 0x200000),
        }
        plain = self.built()
        for flag, (part, field, expected) in cases.items():
            with self.subTest(flag):
                self.assertNotEqual(plain[part][field], expected)
                self.assertEqual(self.built(flag)[part][field], expected)

    def test_metadata_flags(self):
        facts = self.built(
            "-ANAME=Other", "-MDV=v9", "-FLAGS=0x10001", "-32BITPREFERRED", "-DET", "-NOAUTOINHERIT"
        )
        self.assertEqual(
            (facts["name"], facts["version"], facts["flags"]), ("Other", "v9", 0x30003)
        )
        self.assertTrue(facts["reproducible"])
        self.assertFalse(named(facts["classes"], "C")["hasBase"])
        self.ilasm("Test.il", "-dll", "-MSV=1.1")
        self.assertIn(b"#Blob\0\0\0\0\0\0\0\x01\x01", self.assembly.read_bytes())

    def test_optimize_and_fold(self):
        methods = self.built("-OPTIMIZE", "-FOLD")["methods"]
        self.assertEqual(named(methods, "Main")["code"], "190A2B00061F64582A")
        self.assertEqual(named(methods, "A")["address"], named(methods, "B")["address"])

    def test_error_flag_leaves_invalid_declarations(self):
        self.text.write_text(".assembly Test {} .class V extends System.ValueType {}")
        for flags, sealed in (((), 0x100), (("-ERR",), 0)):
            self.assertEqual(named(self.built(*flags)["classes"], "V")["flags"], sealed)

    def test_include_folders(self):
        (self.folder / "far").mkdir()
        self.text.rename(self.folder / "far" / "all.il")
        self.text.write_text('#include "all.il"')
        self.ilasm("Test.il", status=1)
        self.ilasm("Test.il", "-INCLUDE=none;far")
        self.ilasm("Test.il", env=dict(os.environ, ILASM_INCLUDE="far"))

    def test_command_line_of_the_il_sdk(self):
        original = self.copy_small_program()
        ilk("dis", "--no-lines", original, "-o", self.folder / "a.il")
        resources = (self.folder / "a.il.d" / "win32.res").rename(self.folder / "moved.res")
        text = (self.folder / "a.il").read_text()
        (self.folder / "a.il").write_text(self.replaced(text, "//# win32resources", "//"))
        (self.folder / "b.il").write_text(".class public Extra {}")
        dotnet(inspector(), "key", self.folder / "k.snk", 1024)
        flags = "-QUIET -NOLOGO -DLL -OUTPUT=Test.dll -KEY=k.snk -RESOURCE=moved.res a.il b.il"
        self.ilasm(*flags.split())

        facts = inspect(self.assembly)
        self.assertEqual(facts["signature"], "valid")
        self.assertIn("|Extra", facts["types"])
        self.disassembled(self.assembly)
        self.assertEqual(
            (self.folder / "Test.il.d" / "win32.res").read_bytes(), resources.read_bytes()
        )
        write_runtime_config(self.assembly)
        self.assertEqual(dotnet(self.assembly).stdout, SMALL_OUTPUT)

    def test_wrong_calls(self):
        cases = {
            "-BOGUS": "unknown flag -BOGUS",
            "-OUTPUT": "-OUTPUT needs a value",
            "-BASE=much": "-BASE takes a number",
            "-ALIGNMENT=1000": "takes a power of two",
            "-SSVER=a.b": "takes a version",
            "-DEBUG=full": "takes IMPL, OPT or a number",
            "-KEY=@container": "names a key container",
            "-ARM -X64": "more than one kind of processor",
            "/gone/file.il": "cannot read /gone/file.il",
        }
        for flags, message in cases.items():
            self.assertIn(message, self.ilasm("Test.il", *flags.split(), status=1).stderr)
        self.text.write_text(".assembly Test {}")
        self.assertIn("needs an `.entrypoint`", self.ilasm("Test.il", status=1).stderr)
