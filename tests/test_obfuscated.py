"""Assemblies that are mangled as obfuscators do it come back from text, and run as before.

The ways to mangle one are the public methods in programs/obfuscated/mangler, a class a group.
"""

import json
import shutil

from support import PROGRAMS, TestCase, compile_program, dotnet, ilk, run, without_layout
from sweeps import nuget
from sweeps.judge import differences

SOURCES = PROGRAMS / "obfuscated"
OUTPUT = "raised\nlowered\n30 -2 32 28\n<162\n16\n6\n612\n13\narithmetic\nfinally\n"

# System.Reflection.Metadata cannot read these, so the text and the runtime are their only judges.
BEYOND_ASMDIFF = {
    "AddressOutsideTheImage",
    "AttributeValueOutsideTheHeap",
    "AttributeWithNoConstructor",
    "BaseOfNoRow",
    "CatchOfNoType",
    "ClausesBeyondTheSection",
    "CodeBeyondTheSection",
    "Encrypted",
    "FatHeaderOfFourWords",
    "HeaderOfNoFormat",
    "InvalidDebugDirectory",
    "InvalidFieldSignature",
    "InvalidMethodSignature",
    "InvalidPropertySignature",
    "InvalidWin32Resources",
    "LocalsOfAnotherTable",
    "LocalsOfNoRow",
    "NameOutsideTheHeap",
    "ResourceOutsideItsArea",
    "SectionOfUnknownKind",
    "StringOutsideTheHeap",
    "TokensOfNoRow",
    "TokensOfNoTable",
    "TruncatedOpcode",
    "TruncatedOperand",
    "TruncatedSwitch",
}


def compile_plain(folder):
    flags = []
    for name in ("one", "two"):
        (folder / name).write_text(name)
        flags.append(f"-resource:{folder / name}")
    source = SOURCES / "Plain.cs"
    return compile_program(folder / "Plain.dll", source, pdb=None, optimize=True, flags=flags)


def compile_mangler(folder):
    dnlib = nuget.fetch({"dnlib": "4.5.0"})["dnlib"] / "lib" / "net6.0" / "dnlib.dll"
    shutil.copy(dnlib, folder)
    sources = sorted((SOURCES / "mangler").glob("*.cs"))
    return compile_program(folder / "Mangler.dll", *sources, flags=[f"-r:{dnlib}"])


class Obfuscated(TestCase):
    """A case is a path such as Names/Keywords.dll, under each of the folders of the class."""

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.mangled, cls.rebuilt = cls.shared / "mangled", cls.shared / "rebuilt"
        cls.same, cls.edited = cls.shared / "same", cls.shared / "edited"
        mangler = compile_mangler(cls.shared)
        dotnet(mangler, "mangle", compile_plain(cls.shared), cls.mangled)
        cls.cases = sorted(path.relative_to(cls.mangled) for path in cls.mangled.glob("*/*.dll"))
        cls.round_trips = {case: cls.rebuild(case) for case in cls.cases}
        paths = [
            path for each in (cls.mangled, cls.rebuilt, cls.edited) for path in each.rglob("*.dll")
        ]
        cls.observed = dict(zip(paths, json.loads(dotnet(mangler, "observe", *paths).stdout)))

    @classmethod
    def text(cls, case, which="first"):
        path = cls.shared / which / case.with_suffix("") / "Plain.il"
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    @classmethod
    def rebuild(cls, case):
        """Assembles the case's text as it is, with a new type, and alone.

        Returns how `dis` and `asm` ended. A failure is for the case's own test to report.
        """
        text, again = cls.text(case), cls.text(case, "second")
        steps = [ilk("dis", cls.mangled / case, "-o", text, status=None)]
        whole = text.read_bytes() if text.exists() else b""
        variants = {cls.same: whole, cls.edited: whole + b".class Added {}\n"}
        for folder, variant in {**variants, cls.rebuilt: without_layout(whole)}.items():
            (folder / case).parent.mkdir(parents=True, exist_ok=True)
            text.write_bytes(variant)
            steps.append(ilk("asm", text, "-o", folder / case, status=None))
        steps.append(ilk("dis", cls.rebuilt / case, "-o", again, status=None))
        if again.exists():
            again.write_bytes(without_layout(again.read_bytes()))
        return steps

    def check_case(self, case):
        before = self.observed[self.mangled / case]
        self.assertEqual(before["output"], OUTPUT, "the runtime does not run the mangled program")
        for step in self.round_trips[case]:
            self.assertEqual(step.returncode, 0, step.stderr)
        self.assert_same_bytes(self.mangled / case, self.same / case)
        self.assertEqual(self.observed[self.rebuilt / case], before)
        self.assertEqual(self.observed[self.edited / case]["output"], OUTPUT)
        self.assertIn(b'ldstr      "arithmetic"', self.text(case).read_bytes())
        folders = self.text(case).parent, self.text(case, "second").parent
        run("diff", "--recursive", "--exclude=layout", *folders)

    def check_group(self, group, check_more=None):
        cases = [case for case in self.cases if case.parent.name == group]
        self.assertTrue(cases)
        for case in cases:
            with self.subTest(case.stem):
                self.check_case(case)
                if check_more:
                    check_more(case)

    def test_each_way_gives_another_file(self):
        files = list(self.mangled.rglob("*.dll"))
        self.assertEqual(len({path.read_bytes() for path in files}), len(files))

    def test_duplicate_names(self):
        self.check_group("Duplicates")

    def test_empty_and_unprintable_names(self):
        self.check_group("Names")

    def test_tables_and_streams(self):
        self.check_group("Layout")

    def test_junk_in_dead_code(self):
        def runs(case):
            self.assertEqual(self.observed[self.rebuilt / case]["spare_result"], "7")

        self.check_group("DeadCode", runs)

    def test_code_that_the_jit_refuses(self):
        self.check_group("InvalidCode")

    def test_handlers(self):
        self.check_group("Handlers")

    def test_method_that_cannot_be_decoded(self):
        def warns(case):
            self.assertRegex(self.round_trips[case][0].stderr, r"ilk: (note|warning): .*\bbytes\b")

        self.check_group("Undecodable", warns)

    def test_rows_that_nothing_leads_to(self):
        self.check_group("Strays")

    def test_junk_that_is_never_loaded(self):
        self.check_group("Junk")

    def test_check_passes_over_rows_that_nothing_leads_to(self):
        said = ilk("check", self.mangled / "Strays" / "ManyAtOnce.dll").stdout
        self.assertIn(", 0 skipped, 0 findings", said)

    def test_asmdiff_finds_no_difference(self):
        for case in (case for case in self.cases if case.stem not in BEYOND_ASMDIFF):
            expected = "Unmangled.dll" if case.parent.name in ("Layout", "Strays") else case
            (self.folder / case).parent.mkdir(exist_ok=True)
            shutil.copy(self.mangled / expected, self.folder / case)
        found = differences(self.folder, self.rebuilt)
        self.assertFalse(found, "\n".join(map(str, found)))
