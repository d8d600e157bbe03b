"""`ilk check` and `dis --stack` on small modules that are made to take any time or memory."""

import json

from support import TestCase, ilk

HEADER = ".assembly extern System.Runtime {}\n.assembly Test {}\n"
REFUSAL = "it is too complex to be checked"
SKIPPED = "1 skipped because the code is too complex to be followed"


def method(body, name="Run"):
    return f".method static void {name}() {{ .maxstack 60000\n{body}\n}}\n"


def repeated(text, count):
    return "".join(text.replace("#", str(n)).replace("@", str(n + 1)) for n in range(count))


WIDE_CLASS = f".class Wide<{repeated('T#,', 1999)}Last> {{}}"
WIDE = f"class Wide<{','.join(['int32'] * 2000)}>"


def large_instantiations(count):
    """Each `ldftn` has 200 parameters of a type with 2,000 arguments."""
    parameters = ",".join(["!0"] * 200)
    return (
        f"{WIDE_CLASS}\n.class Holder<T> {{ .method static void Take({parameters}) {{ ret }} }}\n"
        f".typedef method void class Holder<{WIDE}>::Take({parameters}) as Large\n"
    ) + method(repeated("ldftn Large pop\n", count) + "ret")


def joins_of_deep_stacks(count):
    """Two stacks that share no slot, and many branches from the second to where the first goes."""
    pushes = "ldc.i4.0 " * count
    forks = "ldc.i4.0 brtrue End\n" * count
    return method(f"ldc.i4.0 brtrue B {pushes} br End B: {pushes} {forks} End: ldnull throw")


def leaves_from_deep_blocks(count):
    clauses = repeated(".try Start to H# fault handler H# to H@\n", count)
    handlers = repeated("H#: endfinally\n", count)
    return method(f"Start: {'leave End ' * count} {handlers} H{count}: End: ret\n{clauses}")


class Limits(TestCase):
    def assemble(self, text):
        ilk("asm", "-", "-o", self.folder / "Test.dll", input=HEADER + text)
        return self.folder / "Test.dll"

    def check(self, text, status):
        return ilk("check", self.assemble(text), status=status, merge=True).stdout

    def test_what_is_sound_when_small_is_refused_when_it_would_take_too_long(self):
        for make, too_many in [
            (large_instantiations, 100),
            (joins_of_deep_stacks, 2000),
            (leaves_from_deep_blocks, 15000),
        ]:
            with self.subTest(make.__name__):
                self.assertIn(" 0 skipped, 0 findings", self.check(make(10), 0))
                self.assertIn(REFUSAL, self.check(make(too_many), 1))

    def test_dis_shows_such_code_without_its_stacks(self):
        text = ilk("dis", "--stack", self.assemble(joins_of_deep_stacks(2000))).stdout
        self.assertRegex(text, r"throw +// not typed\n")

    def test_in_a_large_module_it_costs_only_its_own_method(self):
        ballast = ".data D = int8 [1000000]\n.field static int8 Ballast at D\n"
        costly = method(f".locals ({WIDE}) {'ldloc.0 pop ' * 70000} ret")
        said = self.check(ballast + WIDE_CLASS + costly + method("pop ret", "Other"), 1)
        self.assertIn(SKIPPED, said)
        self.assertIn("Other, IL_0000: pop takes 1 value", said)

    def test_findings_cannot_fill_the_memory(self):
        name = "N" * 20000
        text = f".class {name} {{ {method(repeated('ldnull neg pop ', 5000) + 'ret')} }}"
        self.assertIn(REFUSAL, self.check(text, 1))

    def test_handlers_that_are_reached_one_through_another(self):
        count = 10000
        blocks = repeated("T#: ldnull throw H#: leave T@\n", count)
        clauses = repeated(".try T# to H# catch object handler H# to T@\n", count)
        said = self.check(method(f"{blocks} T{count}: pop ret\n{clauses}"), 1)
        self.assertRegex(said, r"\A.*: pop takes 1 value.*\n.*\n1 method checked, 0 skipped")

    def test_a_type_with_very_many_members_that_are_all_named(self):
        count = 20000
        members = repeated(".method static void M#() { ret }\n", count)
        calls = repeated("call void class Many<int32>::M#()\n", count)
        said = self.check(f".class Many<T> {{ {members} }}\n{method(calls + 'ret')}", 0)
        self.assertEqual(said, f"{count + 1} methods checked, 0 skipped, 0 findings\n")

    def test_a_small_module_that_names_a_very_large_type(self):
        fields = repeated(".field public static int32 F#\n", 200_000)
        library = f".assembly Lib {{}}\n.class public Large {{ {fields} }}"
        ilk("asm", "-", "-o", self.folder / "Lib.dll", input=library)
        self.check(".assembly extern Lib {}" + method("ldsfld int32 [Lib]Large::F7 pop ret"), 0)

    def test_suggestions_end_before_the_findings_do(self):
        count, stem = 60, "Name" * 60
        members = repeated(f".field public static int32 F#{stem}\n", count)
        loads = repeated(f"ldsfld int32 class Many<int32>::G#{stem} pop\n", count)
        assembly = self.assemble(f".class Many<T> {{ {members} }}\n{method(loads + 'ret')}")
        findings = json.loads(ilk("check", "--json", assembly, status=1).stdout)["findings"]
        self.assertEqual(len(findings), count)
        self.assertIn(f"did you mean int32 Many::F0{stem}?", findings[0]["message"])
        self.assertTrue(findings[-1]["message"].endswith("does not exist"))
