"""Stepping, frames, and showing source and IL."""

import re

from debugging import (
    SOURCES, TestCase, at, copy_of, debug, frames, line, program, shown_lines, shown_marks,
    variables,
)


def walk(source, mark, *commands, arguments=(), **options):
    """Runs to a marked line, and gives the commands there."""
    start = [f"break {at(source, mark)}", "run", "delete"]
    return debug(program(source, **options), *start, *commands, arguments=arguments)


class Stepping(TestCase):
    def test_step_enters_the_users_methods_and_not_the_frameworks(self):
        result = walk("Basic.cs", "call", *["step"] * 7)
        self.assertEqual(
            shown_marks(result),
            ["call", "mix-open", "product", "sum", "return", "mix-close", "write", "for"],
        )
        self.assertEqual(len(re.findall(r"^Program\.", result.stdout, re.M)), 2)

    def test_next_passes_over_calls_and_recursion(self):
        self.assertEqual(shown_marks(walk("Basic.cs", "call", "next")), ["call", "write"])
        result = walk("Basic.cs", "recurse", "next", "print n", "print rest")
        self.assertEqual(variables(result), ["n = 3", "rest = 2"])

    def test_a_count_repeats_the_step_until_a_breakpoint(self):
        result = walk("Basic.cs", "mix-open", "next 2", f"b {at('Basic.cs', 'write')}", "next 9")
        self.assertEqual(
            shown_marks(result), ["mix-open", "product", "sum", "return", "mix-close", "write"]
        )

    def test_a_step_onto_a_breakpoint_stops_there_once(self):
        result = walk("Basic.cs", "product", f"break {at('Basic.cs', 'sum')}", "next", "continue")
        self.assertEqual(shown_marks(result), ["product", "sum"])
        self.assert_says(result.stdout, "Breakpoint 2, ", "exited with code 3")

    def test_a_breakpoint_within_a_call_ends_the_step(self):
        result = walk("Basic.cs", "call", f"break {at('Basic.cs', 'sum')}", "next", "continue")
        self.assertEqual(shown_marks(result), ["call", "sum"])

    def test_stepping_off_the_end_lets_the_program_exit(self):
        self.assertIn("exited with code 3", walk("Basic.cs", "exit", "next 5").stdout)

    def test_finish_leaves_the_selected_frame(self):
        result = walk("Basic.cs", "base-case", "up", "finish", "print n", "finish")
        self.assertEqual(variables(result), ["n = 3"])
        self.assertEqual(shown_marks(result)[-2:], ["recurse", "after-loop"])

    def test_finish_needs_a_caller(self):
        result = debug(program("Basic.cs"), "break Main", "run", "finish", status=1)
        self.assertIn("the outermost frame has no caller", result.stderr)

    def test_hidden_lines_are_passed_over(self):
        result = walk("Lowered.cs", "before-hidden", "next")
        self.assertEqual(shown_marks(result), ["before-hidden", "after-hidden"])

    def test_step_reaches_a_lambda_through_the_framework(self):
        result = walk("Lowered.cs", "for-each", "step 4")
        self.assertEqual(shown_marks(result), ["for-each", "lambda-open", "lambda", "captured"])

    def test_step_enters_an_async_method(self):
        result = walk("Lowered.cs", "call-async", "step 2")
        self.assertEqual(shown_marks(result), ["call-async", "async-open"])

    def test_step_enters_a_library(self):
        self.assertEqual(shown_marks(walk("Names.cs", "library", "s")), ["library", "twice-open"])

    def test_next_follows_an_exception_to_its_handler(self):
        result = walk("Behaviour.cs", "try", "next", arguments=["catch"])
        self.assertEqual(shown_marks(result), ["try", "catch"])

    def test_a_release_build_with_an_embedded_pdb(self):
        result = walk("Basic.cs", "call", "step", "info args", optimize=True, pdb="embedded")
        self.assertEqual(shown_marks(result), ["call", "product"])
        self.assertEqual(variables(result), ["a = 6", "b = 7"])

    def test_a_caller_is_at_its_call_though_nothing_follows_that_in_the_statement(self):
        result = debug(program("Behaviour.cs", optimize=True), "break Fail", "run catch", "bt 2")
        self.assertIn(at("Behaviour.cs", "try"), frames(result)[1])

    def test_a_program_without_a_pdb_steps_through_il(self):
        result = debug(
            program("Basic.cs", pdb=None), "break Main", "run", "step 4", "info locals", "bt",
            "finish", "next", "list", status=1, flags=["--exact=off"],
        )
        self.assert_says(result.stderr, "built without a PDB", "try 'disassemble'")
        self.assertEqual(
            re.findall(r"^IL_(\w+):  (\S+)", result.stdout, re.M),
            [("0000", "nop"), ("0001", "ldc.i4.6"), ("0000", "nop"), ("0001", "ldarg.0"),
             ("0005", "ldloc.0"), ("0003", "call"), ("0008", "stloc.0")],
        )
        self.assertEqual(variables(result), ["V_0 = 42", "V_1 = 0", "V_2 = 0"])
        self.assertEqual(frames(result)[0], "#0  Program.Mix(a = 6, b = 7) at IL_0005 in Basic.dll")


class Languages(TestCase):
    def test_visual_basic(self):
        source = "Languages.vb"
        result = walk(
            source, "call", "step 2", "info locals", "finish", "next", "print total",
            f"break {at(source, 'resumed')}", "continue", "info args", "info locals", "continue",
        )
        self.assertEqual(shown_marks(result), ["call", "lambda", "call", "write", "resumed"])
        self.assertIn("Program.<lambda>(item = 5) at", result.stdout)
        for expected in ["factor = 3", "total = 15", "amount = 15", "before = 16"]:
            self.assertIn(expected, variables(result))
        self.assertIn("exited with code 4", result.stdout)

    def test_fsharp(self):
        source = "Languages.fs"
        result = walk(
            source, "call", "step 2", "info locals", "step", f"break {at(source, 'lambda')}",
            "continue", "info args", "info locals", "finish", "continue",
        )
        self.assertEqual(shown_marks(result)[:5], ["call", "product", "sum", "scale", "lambda"])
        self.assertEqual(variables(result), ["product = 42", "item = 2", "factor = 48"])
        self.assertNotIn("Microsoft.FSharp", result.stdout)
        self.assertIn("exited with code 5", result.stdout)

    def test_visual_basic_values(self):
        result = walk(
            "Richer.vb", "values", "info locals", "p ACCOUNT.Balance * Rate", "step 2", "p Me.Owner"
        )
        self.assertEqual(
            variables(result),
            [
                'pair = (Id: 1, Name: "one")', 'names = List<string> (Count = 2) {"a", "b"}',
                "grid = int[2, 1] {{0}, {0}}", "maybe = null", "day = Monday",
                'account = Account {Owner = "Ann", Balance = 12.5}', "Rate = 0.5",
                'Me.Owner = "Ann"',
            ],
        )
        self.assertIn("Rate = 6.25\n", result.stdout)

    def test_visual_basic_names_a_tuples_elements_in_any_case(self):
        self.assertIn("pair.ID = 1\n", walk("Richer.vb", "values", "p pair.ID").stdout)

    def test_visual_basic_awaits_and_yields(self):
        awaiting = walk("Richer.vb", "before", "next 5")
        self.assertEqual(shown_marks(awaiting), ["before", "delay", "result", "outer", "got"])
        yielding = walk("Richer.vb", "one", "step 3")
        self.assertEqual(shown_marks(yielding), ["one", "body", "next", "two"])

    def test_fsharp_values(self):
        result = walk("Richer.fs", "values", "set total' = person.Age + limit", "info locals", "c")
        self.assert_says(
            result.stdout,
            'person = Person {Name = "Ann", Age = 30}\nshape = Circle 1.5\n'
            "items = FSharpList<int> (Count = 3) {1, 2, 3}\nsome = Some(x)\n"
            'pair = (1, "one")\ntable = FSharpMap<string, decimal> (Count = 1) {["k"] = 2.5}\n'
            "total' = 42\n",
            "exited with code 45",
        )

    def test_fsharp_tasks_workflows_and_sequences(self):
        task = walk("Richer.fs", "before", "delete", "next 2", "info locals", "backtrace 1")
        self.assertEqual(shown_marks(task), ["before", "delay", "after"])
        self.assertEqual(variables(task)[-1], "before = 201")  # Not the run that overtakes it.
        self.assertIn("#0  Program.later(", task.stdout)
        workflow, sequence = walk("Richer.fs", "start", "next 2"), walk("Richer.fs", "one", "s 3")
        self.assertEqual(shown_marks(workflow), ["start", "sleep", "woken"])
        self.assertEqual(shown_marks(sequence), ["one", "body", "loop", "two"])


class Frames(TestCase):
    def test_backtrace(self):
        result = walk("Basic.cs", "base-case", "backtrace", "backtrace 1")
        expected = [
            f"#0  Program.Factorial(n = 1) at {at('Basic.cs', 'base-case')}",
            f"#1  Program.Factorial(n = 2) at {at('Basic.cs', 'recurse')}",
            f"#2  Program.Factorial(n = 3) at {at('Basic.cs', 'recurse')}",
            f"#3  Program.Main(args = string[0]) at {at('Basic.cs', 'after-loop')}",
        ]
        self.assertEqual(frames(result), expected + expected[:1])
        self.assertEqual(result.stdout.count("More frames follow"), 1)

    def test_variables_are_those_of_the_selected_frame(self):
        result = walk(
            "Basic.cs", "base-case", "frame 3", "print total", "down", "print n", "frame 0", "up",
            "frame", "print n", "next", "print n",
        )
        self.assertEqual(variables(result), ["total = 53", "n = 3", "n = 2", "n = 1"])
        self.assertEqual([frame[:2] for frame in frames(result)], ["#3", "#2", "#0", "#1", "#1"])

    def test_frames_that_do_not_exist(self):
        result = debug(
            program("Basic.cs"), "b Mix", "run", "frame 2", "up 5", "down", "frame x", status=1
        )
        self.assert_says(
            result.stderr, "no frame 2", "no frame 5", "no frame below", "expected a number"
        )


class Code(TestCase):
    def test_list_centres_on_the_frame_and_goes_on(self):
        here = line("Basic.cs", "sum")
        result = walk("Basic.cs", "sum", "list", "list")
        self.assertEqual(shown_lines(result), [here, *range(here - 5, here + 15)])

    def test_list_works_before_the_program_runs(self):
        for command, first, last in [
            ("list", line("Basic.cs", "main-open") - 5, line("Basic.cs", "main-open") + 4),
            ("list Mix", line("Basic.cs", "mix-open") - 5, line("Basic.cs", "mix-open") + 4),
            ("list 1", 1, 10),
            ("list Basic.cs:3, 4", 3, 4),
        ]:
            with self.subTest(command):
                shown = shown_lines(debug(program("Basic.cs"), command))
                self.assertEqual(shown, list(range(first, last + 1)))

    def test_list_finds_an_async_main(self):
        self.assertIn("main-open", shown_marks(debug(program("Lowered.cs"), "list")))

    def test_list_refuses_what_is_not_there(self):
        result = debug(program("Basic.cs"), "list 999", "list No.cs:1", "list No", status=1)
        self.assert_says(result.stderr, "has only", "source file named No.cs", "method named No")

    def test_a_changed_source_is_reported(self):
        built = program("Basic.cs", flags=(f"-pathmap:{SOURCES}=C:\\work\\App",))
        assembly = copy_of(built, self.folder)
        (self.folder / "Basic.cs").write_text("// \x1b[2J\n")
        result = debug(assembly, "list 1")
        self.assertIn("Basic.cs has changed since it was compiled", result.stderr)
        self.assertEqual(result.stdout, "1\t// \\033[2J\n")

    def test_disassemble_marks_the_place_in_the_selected_frame(self):
        result = walk("Basic.cs", "product", "disassemble", "up", "disassemble")
        self.assertEqual(
            re.findall(r"^=> (.*)", result.stdout, re.M),
            ["IL_0001:  ldarg.0", "IL_0003:  call       int32 Program::Mix(int32, int32)"],
        )

    def test_disassemble_names_the_locals(self):
        self.assertRegex(debug(program("Values.cs"), "disas Primitives").stdout, r"stloc.s +octet")

    def test_disassemble_a_method_by_name(self):
        result = debug(program("Basic.cs"), "disassemble Mix")
        self.assert_says(result.stdout, "Program.Mix:\n   IL_0000:  nop\n", "IL_000e:  ret\n")
