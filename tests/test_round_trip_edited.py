"""Text that a script has edited gives the same program, with its lines and scopes in place."""

from collections import Counter

from compiled_programs import BUILDS, SOURCES, Build, output_of
from support import TestCase, compile_program, dotnet, round_trip, run

# The opcodes that begin with "st" are exactly the stores.
NOP_BEHIND_EVERY_STORE = r"/^ *IL_[0-9a-f]+: +st/a nop"


def add_nops(text):
    return run("sed", "-E", NOP_BEHIND_EVERY_STORE, input=text).stdout


def total(counts, test):
    return sum(count for name, count in counts.items() if test(name))


class NopBehindEveryStore(TestCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.counter = compile_program(cls.shared / "Count.dll", SOURCES / "CountInstructions.cs")

    def instructions(self, assembly):
        rows = map(str.split, dotnet(self.counter, assembly).stdout.splitlines())
        return Counter({name: int(count) for name, count in rows})

    def edit(self, build):
        return round_trip(build.assembly(), build.new_home(self.folder), edit=add_nops)

    def check_builds(self, language):
        for build in (each for each in BUILDS if each.language == language):
            with self.subTest(build):
                edited = self.edit(build)
                before, after = self.instructions(build.assembly()), self.instructions(edited)
                stores = total(before, lambda name: name.startswith("st"))
                self.assertGreater(stores, 100)
                self.assertEqual(after["nop"], before["nop"] + stores)
                self.assertEqual(after.total(), before.total() + stores)
                self.assertEqual(output_of(edited), build.output())
                self.assert_no_difference(build.assembly(), edited, "--edited", "--ignore", "mvid")

    def test_csharp(self):
        self.check_builds("C#")

    def test_visual_basic(self):
        self.check_builds("VB")

    def test_fsharp(self):
        self.check_builds("F#")

    def test_short_branches_that_no_longer_reach_are_widened(self):
        build = Build("C#", True, "portable")
        before, after = self.instructions(build.assembly()), self.instructions(self.edit(build))
        self.assertLess(after["br.s"], before["br.s"])
        self.assertEqual(after["br.s"] + after["br"], before["br.s"] + before["br"])
