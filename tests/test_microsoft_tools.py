"""A sample against Microsoft's own ilasm and ildasm. `make sweep` takes the whole framework."""

from inspection import IL
from support import ILASM, TestCase, disassemble, framework, ilk, run
from sweeps import ilasm, ildasm, microsoft

# Between them: generics, data, P/Invoke and marshalling, COM, resources, VB, and forwarders.
SAMPLE = [
    "Microsoft.VisualBasic.dll",
    "Microsoft.Win32.Registry.dll",
    "System.Collections.Concurrent.dll",
    "System.Console.dll",
    "System.Runtime.InteropServices.dll",
    "System.Web.HttpUtility.dll",
]

OBJECT_FROM = ".class C extends [{}]System.Object {{}}"
USE_OF = ".class U extends [{0}]System.Exception {{}}"
CORE_LIBRARY_CHOICES = [
    ".class C {}",
    OBJECT_FROM.format("System.Runtime"),
    OBJECT_FROM.format("netstandard"),
    OBJECT_FROM.format("Other"),
    OBJECT_FROM.format("System.Private.CoreLib") + ".class D {}",
    USE_OF.format("System.Runtime") + ".class C {} .class V extends System.ValueType {}",
    USE_OF.format("System.Runtime") + OBJECT_FROM.format("Other"),
    ".class C {} .method static void M() { ldtoken [System.Runtime]System.Guid }",
    ".method static void M() { ldtoken [System.Runtime]System.Guid } .class C {}",
    ".assembly extern mscorlib {}" + OBJECT_FROM.format("System.Runtime"),
    ".assembly extern System.Runtime {}" + OBJECT_FROM.format("mscorlib"),
    ".assembly extern netstandard {} .assembly extern mscorlib {} .class C {}",
    ".assembly extern System.Runtime as Core {} .class C {}",
]


def with_ilasm(text, output):
    run(ILASM, "-dll", "-quiet", f"-output={output}", text)


def with_ilk_asm(text, output):
    ilk("asm", text, "-o", output)


class Framework(TestCase):
    assemblies = [framework() / name for name in SAMPLE]

    def test_their_ilasm_takes_the_text_of_ilk_dis(self):
        for assembly in self.assemblies:
            text = disassemble(assembly, self.folder)
            self.assertIsNone(ilasm.refusal(microsoft.tool("ILAsm"), text), assembly.name)

    def test_texts_agree_and_each_assembler_takes_the_others(self):
        self.assertEqual(ildasm.compare_tools(self.assemblies, self.folder), [])
        for pairing in "theirs-ours", "ours-theirs":
            self.assertCountEqual([path.name for path in (self.folder / pairing).iterdir()], SAMPLE)


class HandWritten(TestCase):
    def assert_assembled_alike(self, texts, assemble):
        theirs, ours = self.folder / "theirs", self.folder / "ours"
        theirs.mkdir()
        ours.mkdir()
        for text in texts:
            name = f"{text.stem}.dll"
            run(microsoft.tool("ILAsm"), "-dll", "-quiet", f"-output={theirs / name}", text)
            assemble(text, ours / name)
        self.assert_no_difference(theirs, ours, "--ignore", microsoft.ASSEMBLERS_CHOOSE)

    def test_pseudo_attributes(self):
        self.assert_assembled_alike([IL / "pseudo_attributes.il"], with_ilasm)

    def test_pseudo_attributes_under_ilk_asm(self):
        self.assert_assembled_alike([IL / "pseudo_attributes.il"], with_ilk_asm)

    def test_choice_of_the_core_library(self):
        texts = [self.folder / f"{number}.il" for number in range(len(CORE_LIBRARY_CHOICES))]
        for text, declarations in zip(texts, CORE_LIBRARY_CHOICES):
            text.write_text(f".assembly Test {{}} {declarations}\n")
        self.assert_assembled_alike(texts, with_ilasm)
