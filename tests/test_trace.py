"""`ilk trace`; and through it, that every instruction is a stop with the right stack."""

import json
import re

from debugging import TestCase, debug, program
from support import ILK, dotnet, framework, ilk, run, sdk


def trace(assembly, method, *flags, status=None):
    result = ilk("trace", "--json", "--method", method, *flags, assembly, status=status)
    return [json.loads(line) for line in result.stderr.splitlines() if line.startswith("{")]


def stacks(method):
    return [
        (each["opcode"], each["stack"] and [(s["type"], s["value"]) for s in each["stack"]])
        for each in trace(program("Exact.cs", optimize=True), f"Program.{method}")
    ]


def numbers(kind, *values):
    return [(kind, str(value)) for value in values]


POINT = 'Point {X = 1, Y = 2, Name = "p"}'


class Values(TestCase):
    def test_integers(self):
        a, b, c, d = 3, 1 << 40, 200, 1
        self.assertEqual(
            stacks("Integers"),
            [
                ("ldarg.0", []),
                ("ldc.i4.2", numbers("int", a)),
                ("mul", numbers("int", a, 2)),
                ("conv.i8", numbers("int", a * 2)),
                ("ldarg.1", numbers("long", a * 2)),
                ("add", numbers("long", a * 2, b)),
                ("ldarg.2", numbers("long", a * 2 + b)),
                ("conv.u8", numbers("long", a * 2 + b) + numbers("int", c)),
                ("sub", numbers("long", a * 2 + b, c)),
                ("ldarg.3", numbers("long", a * 2 + b - c)),
                ("conv.i8", numbers("long", a * 2 + b - c) + numbers("int", d)),
                ("add", numbers("long", a * 2 + b - c, d)),
                ("ret", numbers("long", a * 2 + b - c + d)),
            ],
        )

    def test_floats(self):
        self.assertEqual(
            [stack for _, stack in stacks("Floats")],
            [[], *[numbers("float", *each) for each in ([1.5], [1.5, 2], [3])]]
            + [numbers("double", *each) for each in ([3], [3, 0.25], [1.5 * 2 + 0.25])],
        )

    def test_references(self):
        text, length, array = ("string", '"text"'), ("int", "4"), ("int[]", "int[2] {7, 8}")
        self.assertEqual(
            [stack for _, stack in stacks("References")],
            [[], [text], [text, text], [text], [length], [length, array]]
            + [[length, array, ("int", "1")], numbers("int", 4, 8), numbers("int", 4 + 8)],
        )

    def test_structs_and_byrefs(self):
        self.assertEqual(stacks("Structs"), [("ldarg.0", []), ("ret", [("Point", POINT)])])
        address, number = ("ref int", "40"), ("int", "40")
        self.assertEqual(
            [stack for _, stack in stacks("ByRefs")],
            [[], [address], [address, address], [address, number]]
            + [[address, number, ("ref Point", POINT)], [address, number, ("int", "2")]]
            + [[address, ("int", "42")], []],
        )
        self.assertIn("(Length = 3) {'p', 'a', 'n'}", dict(stacks("Spans"))["stloc.0"][0][1])

    def test_generic_types(self):
        self.assertEqual(
            [stack for opcode, stack in stacks("Pick") if opcode == "ret"],
            [[("int", "2")], [("string", '"a"')], [("Point", POINT)]],
        )
        self.assertEqual(
            dict(stacks("Pair"))["ret"],
            [("System.Collections.Generic.KeyValuePair<string, Point>", f'["key", {POINT}]')],
        )

    def test_what_stays_one_step(self):
        self.assertEqual(
            stacks("Unsigned")[1:],
            [
                ("conv.r.un", [("int", "-1")]),
                ("conv.r4", None),
                ("ret", [("float", "4.2949673E+09")]),
            ],
        )
        self.assertEqual(
            stacks("Describe")[1:3],
            [("constrained.", [("ref int", "5")]), ("callvirt", [("ref int", "5")])],
        )
        self.assertEqual(stacks("IsThere")[2], ("brfalse.s", None))

    def test_an_exception_in_a_filter_and_in_its_handler(self):
        shown = stacks("Handlers")
        start = shown.index(("div", numbers("int", 10, 0))) + 1
        end = shown.index(("endfilter", [("int", "1")])) + 1
        for _, ((kind, _),) in [shown[start], shown[end]]:
            self.assertEqual(kind, "object {System.DivideByZeroException}")


def methods_of(assembly):
    """From the disassembly: each method's instructions by their offsets, under its name."""
    parts = re.split(r"// end of method (.*)", ilk("dis", "--no-lines", assembly).stdout)
    return {
        name: {int(at, 16): rest for at, rest in re.findall(r"IL_(\w+):  (.*)", body)}
        for body, name in zip(parts[::2], parts[1::2])
    }


def can_follow(code, offset, following):
    """Whether a method's next instruction can be that one. A call may be a recursion."""
    opcode = code[offset].split()[0]
    if opcode.startswith(("leave", "end", "ret", "div")):
        return True
    targets = [int(target, 16) for target in re.findall(r"IL_(\w+)", code[offset])]
    later = sorted(each for each in code if each > offset)
    is_fused = opcode.endswith(".") or opcode in ("conv.r.un", "box")
    if opcode.startswith(("call", "tail.")):
        targets.append(0)
    if is_fused and can_follow(code, later[0], following):
        return True
    return following in targets + ([] if opcode in ("br", "br.s") else later[:1])


class EveryInstruction(TestCase):
    def hits(self, assembly, methods):
        """Sets a breakpoint at every instruction, and gives each method's hits in order."""
        script = self.folder / "script"
        script.write_text(
            "".join(
                f"log {name}+IL_{offset:04x} hit {name} {offset}\n"
                for name, code in methods.items()
                for offset, before in zip(code, ["nop", *code.values()])
                if not before.split()[0].endswith(".")
            )
        )
        result = debug(assembly, flags=["-x", script, "-ex", "run"])
        self.assertEqual(result.stderr, "")
        hits = {}
        for name, offset in re.findall(r"^hit (.*) (\d+)$", result.stdout, re.M):
            hits.setdefault(name, []).append(int(offset))
        moved = re.findall(r"^Breakpoint \d+ moved .* in (\S+)\+.*, and (.*)", result.stdout, re.M)
        return hits, moved

    def check(self, source, traced, fused=()):
        """The hits are in the order of the trace, and that is one which the code allows."""
        for optimize in [False, True]:
            assembly = program(source, optimize=optimize)
            methods = methods_of(assembly)
            hits, moved = self.hits(assembly, methods)
            self.assertLessEqual(
                {name for name, reason in moved if reason != "nothing leads there."}, set(fused)
            )
            for name in traced:
                self.assertEqual(hits[name], [each["offset"] for each in trace(assembly, name)])
            for name, offsets in hits.items():
                # A state machine may run on two threads at once.
                if "MoveNext" not in name and name.replace("::", ".") not in fused:
                    for pair in zip(offsets, offsets[1:]):
                        self.assertTrue(can_follow(methods[name], *pair), (name, pair))

    def test_csharp(self):
        traced = [f"Program::{name}" for name in ["Main", "Handlers", "Loops", "Fibonacci"]]
        self.check("Exact.cs", traced, fused=["Program.IsThere", "Program.Unsigned"])

    def test_visual_basic(self):
        self.check("Languages.vb", ["Program::Main"])

    def test_fsharp(self):
        self.check("Languages.fs", ["Program::main"], fused=["Program.scaleAll"])

    def test_steps_go_the_same_way_through_handlers(self):
        assembly = program("Exact.cs", optimize=False)
        offsets = [each["offset"] for each in trace(assembly, "Handlers")]
        second = offsets[offsets.index(0, 1):][1:]
        result = debug(assembly, "break Handlers if divisor == 0", "run", f"nexti {len(second)}")
        stepped = re.findall(r"^IL_(\w+):", result.stdout, re.M)
        self.assertEqual([int(each, 16) for each in stepped], second)

    def test_an_async_method_on_both_of_its_threads(self):
        steps = trace(program("Exact.cs", optimize=True), "Later")
        self.assertEqual(len({each["thread"] for each in steps}), 2)
        self.assertEqual([each["opcode"] for each in steps].count("ret"), 2)
        added = [each["stack"] for each in steps if each["opcode"] == "add"]
        self.assertEqual([[slot["value"] for slot in stack] for stack in added], [["5", "10"]])

    def test_no_method_of_the_core_libraries_is_refused(self):
        assemblies = [framework() / "System.Private.CoreLib.dll", sdk() / "FSharp/FSharp.Core.dll"]
        *refused, spilled = run(ILK.parent / "spill_census", *assemblies).stdout.splitlines()
        self.assertEqual(refused, [])
        self.assertGreater(int(spilled), 40000)


class Command(TestCase):
    def test_the_program_is_unchanged_and_the_trace_is_apart(self):
        alone = dotnet(program("Basic.cs"), "an", "--argument", status=3)
        result = ilk("trace", "--method", "Mix", program("Basic.cs"), "an", "--argument", status=3)
        self.assertEqual(result.stdout, alone.stdout)
        self.assertRegex(
            result.stderr, r"\nProgram.Mix\+IL_0003:  mul +// \[\(int\) 6, \(int\) 7\]\n"
        )

    def test_a_file_and_a_limit(self):
        output = self.folder / "trace"
        output.write_text("earlier\n" * 1000)
        flags = ["-o", output, "--limit", "4", "--json"]
        result = ilk("trace", "--method", "Mix", *flags, program("Basic.cs"), status=3)
        self.assertEqual(result.stderr, "")
        lines = [json.loads(line) for line in output.read_text().splitlines()]
        self.assertEqual([each["opcode"] for each in lines], ["nop", "ldarg.0", "ldarg.1", "mul"])
        self.assertEqual(
            (lines[3]["method"], lines[3]["offset"], lines[3]["line"]), ("Program.Mix", 3, 8)
        )

    def test_callees_only_on_request(self):
        def methods(*flags):
            return {each["method"] for each in trace(program("Basic.cs"), "Main", *flags)}

        self.assertEqual(methods(), {"Program.Main"})
        self.assertLessEqual({"Program.Main", "Program.Mix"}, methods("--callees"))

    def test_the_callee_of_a_tail_call(self):
        steps = trace(program("Languages.fs", optimize=True), "scaleAll", "--callees")
        self.assertIn("mul", [each["opcode"] for each in steps])

    def test_a_crash_keeps_its_trace_and_its_status(self):
        alone = dotnet(program("Behaviour.cs"), "throw", status=None)
        result = ilk(
            "trace",
            "--method",
            "Program.Fail",
            program("Behaviour.cs"),
            "throw",
            status=128 - alone.returncode,
        )
        self.assert_says(result.stderr, "throw  ", alone.stderr)

    def test_a_long_method_of_the_framework_from_before_main(self):
        result = ilk("trace", "--method", "Dictionary.TryInsert", program("Display.cs"))
        self.assertEqual(result.stdout, dotnet(program("Display.cs")).stdout)
        self.assertRegex(result.stderr, r"TryInsert\+IL_\w+:  ret +// \[\(int\) 1\]")

    def test_a_method_that_the_jit_expands_gets_a_warning(self):
        flags = ["--method", "Unsafe.NullRef", "--limit", "1"]
        result = ilk("trace", *flags, program("Basic.cs"), status=3)
        self.assertIn("the JIT may expand Unsafe.NullRef in place", result.stderr)

    def test_faults(self):
        output, basic = self.folder / "trace", program("Basic.cs")
        output.write_text("earlier")
        for words, status, message in [
            ([basic], 2, "expected --method NAME"),
            (["--method", "Mix"], 2, "expected a program"),
            (["--method", "Mix", "--limit", "0", basic], 2, "--limit takes a count"),
            (["--method", "Basic.cs:8", basic], 1, "expected the name of a method"),
            (["--method", "Nothing", "-o", output, basic], 1, "has a method named Nothing"),
            (["--method", "Area", "-o", output, program("Names.cs")], 1, "ambiguous"),
            (["--method", "Mix", "-o", basic, basic], 1, "would replace the input"),
            (["--method", "Mix", "-o", "/dev/full", basic], 1, "No space left"),
        ]:
            with self.subTest(message):
                self.assertIn(message, ilk("trace", *words, status=status).stderr)
        self.assertEqual(output.read_text(), "earlier")
