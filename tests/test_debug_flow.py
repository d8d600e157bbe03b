"""Steps through awaits and around attributes, breakpoints with rules, and stops at exceptions."""

import re

from debugging import SOURCES, TestCase, at, debug, debug_at, program, shown_marks, variables
from support import compile_program, dotnet, ilk


def flow(*commands, **options):
    return debug(program("Flow.cs"), *commands, **options)


def flow_at(mark, *commands, **options):
    return debug_at("Flow.cs", mark, *commands, **options)


def place(mark):
    return at("Flow.cs", mark)


class Awaits(TestCase):
    def test_steps_follow_a_method_from_thread_to_thread_and_back_to_its_caller(self):
        for optimize in [False, True]:
            with self.subTest(optimize=optimize):
                assembly = program("Flow.cs", optimize=optimize)
                result = debug(assembly, f"break {place('before')}", "run", "delete", "next 6")
                marks = [mark for mark in shown_marks(result) if mark != "fetched"]
                self.assertEqual(
                    marks[:6], ["before", "delay", "after", "yield", "result", "first"]
                )

    def test_a_step_passes_over_awaits_of_each_kind(self):
        self.assertEqual(
            shown_marks(flow_at("first", "next 7")),
            ["first", "both", "sum", "word", "foreach", "item", "foreach", "report"],
        )

    def test_another_run_of_the_method_is_not_taken_for_ours(self):
        for optimize in [False, True]:
            with self.subTest(optimize=optimize):
                assembly = program("Flow.cs", optimize=optimize)
                result = debug(
                    assembly, f"break {place('delay')} if id == 2", "run", "next", "p id"
                )
                self.assertEqual(
                    (shown_marks(result), variables(result)), (["delay", "after"], ["id = 2"])
                )

    def test_finish_waits_for_the_result(self):
        for mark, caller, returned in [
            ("before", "first", "Program.Fetch returned 11"),
            ("after", "first", "Program.Fetch returned 11"),
            ("quick", "word", 'Program.Quick returned "done"'),
        ]:
            with self.subTest(mark):
                result = flow_at(mark, "finish")
                self.assertEqual(shown_marks(result), [mark, caller])
                self.assertIn(returned, result.stdout)

    def test_an_async_iterator(self):
        self.assertEqual(
            shown_marks(flow_at("stream", "next", "step 2")),
            ["stream", "produce", "foreach", "item"],
        )

    def test_an_iterator_and_its_loop_take_turns(self):
        self.assertEqual(
            shown_marks(flow_at("one", "step 4")), ["one", "body", "loop", "two", "body"]
        )


class YourCode(TestCase):
    def stepped(self, *settings):
        result = flow(*settings, f"break {place('call-hidden')}", "run", "step 7")
        return shown_marks(result)

    def test_marked_methods_are_passed_through_but_not_what_they_call(self):
        self.assertEqual(
            self.stepped(),
            [
                "call-hidden",
                "call-through",
                "leaf",
                "double",
                "call-plumbing",
                "call-plumbing",
                "nested",
            ],
        )

    def test_without_just_my_code_only_two_of_the_attributes_count(self):
        result = flow("set just-my-code off", f"break {place('call-hidden')}", "run", "step 9")
        self.assertEqual(shown_marks(result)[:4], ["call-hidden", "call-through", "leaf", "double"])
        self.assertIn("Plumbing.Pass(", result.stdout)

    def test_without_it_an_instruction_step_enters_the_framework(self):
        result = flow_at("body", "stepi 2", flags=["--no-just-my-code"])
        self.assertRegex(
            result.stdout, r"System.Console.WriteLine\(.* at IL_0000 in System.Console"
        )

    def test_a_breakpoint_in_a_marked_method_still_stops(self):
        self.assertEqual(
            shown_marks(flow_at("hidden", "print x", "finish")), ["hidden", "call-hidden"]
        )


class Moving(TestCase):
    def test_what_calls_returned(self):
        result = flow_at("nested", "next", "info returned", "print $return.Length")
        self.assert_says(
            result.stdout, "Program.Leaf returned 2\n", 'Program.Word returned "ww"\n', "= 4\n"
        )
        self.assertIn('Program.Word returned "ww"', flow_at("word-body", "finish").stdout)

    def test_until_runs_to_a_line_once(self):
        result = flow_at("start", f"until {place('add')}", "info breakpoints", "continue")
        self.assertEqual(shown_marks(result), ["start", "add"])
        self.assert_says(result.stdout, "hit 1 time\n    at ", "exited with code 0")

    def test_a_breakpoint_on_the_way_ends_that(self):
        result = flow_at("start", f"tbreak {place('add')}", f"advance {place('total')}", "continue")
        self.assertEqual(shown_marks(result), ["start", "add"])

    def test_jump_sets_the_next_statement(self):
        result = flow_at("total", "delete", f"jump {place('try')}", "continue")
        self.assertEqual(shown_marks(result), ["total", "try"])
        self.assertIn("total 180\n", result.stdout)

    def test_jumps_that_cannot_be(self):
        result = flow_at("total", f"jump {place('finally')}", "jump Leaf", "continue", status=1)
        self.assert_says(result.stderr, "inside a finally block", "in the method that is running")
        self.assertIn("total 90\n", result.stdout)

    def test_start_stops_at_the_first_line(self):
        self.assertEqual(shown_marks(flow("start", "restart")), ["main"])
        result = flow("run", "run", flags=["--stop-at-entry"])
        self.assertEqual(shown_marks(result), ["main", "main"])


class Rules(TestCase):
    def stops(self, *commands, count):
        """The values of `i` at each stop, which must be all the stops."""
        result = flow(*commands, "run", *["print i", "continue"] * count)
        self.assertIn("exited with code 0", result.stdout)
        return [int(each.removeprefix("i = ")) for each in variables(result)]

    def test_conditions(self):
        self.assertEqual(
            self.stops(f"break {place('add')} if i % 4 == 1 && total > 0", count=2), [5, 9]
        )
        self.assertEqual(
            self.stops(f"break {place('add')}", "condition 1 Leaf(i) == 6", count=1), [3]
        )

    def test_counts_of_hits(self):
        for rule, expected in [
            ("hits 1 3", [2]),
            ("hits 1 >= 9", [8, 9]),
            ("hits 1 >9", [9]),
            ("hits 1 <3", [0, 1]),
            ("hits 1 %4", [3, 7]),
            ("ignore 1 8", [8, 9]),
        ]:
            with self.subTest(rule):
                self.assertEqual(
                    self.stops(f"break {place('add')}", rule, count=len(expected)), expected
                )

    def test_only_hits_at_which_the_condition_holds_count(self):
        self.assertEqual(self.stops(f"break {place('add')} if i > 4", "hits 1 2", count=1), [6])

    def test_a_temporary_breakpoint(self):
        self.assertEqual(self.stops(f"tbreak {place('add')} if i > 1", count=1), [2])

    def test_disabling_and_enabling(self):
        result = flow(
            f"break {place('add')}",
            f"break {place('start')}",
            "disable",
            "enable 2",
            "run",
            "info breakpoints",
            "enable 1",
            "continue",
            "disable 1",
            "continue",
        )
        self.assertEqual(shown_marks(result), ["start", "add"])
        self.assert_says(result.stdout, ", disabled, hit 0 times", "exited with code 0")

    def test_a_condition_that_fails_stops_and_says_why(self):
        for condition, reason in [
            ("absent > 1", "no variable named absent"),
            ("i", "neither true nor"),
        ]:
            result = flow(f"break {place('add')} if {condition}", "run")
            self.assert_says(result.stderr, "the condition of breakpoint 1 failed", reason)
            self.assertEqual(shown_marks(result), ["add"])

    def test_a_false_condition_does_not_end_a_step_over_it(self):
        result = flow_at("call-through", "break Leaf if Pick(x) == 9", "next")
        self.assertEqual(shown_marks(result), ["call-through", "call-plumbing"])

    def test_a_step_goes_on_after_a_call_for_a_breakpoint_amid_its_line(self):
        listing = flow_at("call-through", "disassemble").stdout
        offset = re.search(r"(IL_\w+):\s+call .*Through", listing)[1]
        log = f"log Marked+{offset} got {{Word(3)}}"
        result = flow(log, f"break {place('call-through')}", "run", "next")
        self.assertEqual(shown_marks(result), ["call-through", "call-plumbing"])
        self.assertEqual(result.stdout.count("got www"), 1)

    def test_messages(self):
        result = flow(f"log {place('add')} {{{{i}}}}={{i}} {{Word(2)}} {{no}}", "hits 1 <3", "run")
        failure = "<there is no variable named no here>"
        self.assertIn(f"{{i}}=0 ww {failure}\n{{i}}=1 ww {failure}\ncleaning", result.stdout)

    def test_debug_write_line_shows_without_its_control_characters(self):
        self.assertIn("cleaning\\033[2J up\ntotal 90\n", flow("run").stdout)

    def test_overloads_by_their_parameters(self):
        names = [
            "Pick(System.String, List<int>)",
            "Pick(T[], ref int)",
            "Main.<lambda>",
            "Pick(long)",
        ]
        result = flow(*[f"break {name}" for name in names], "run", "c", "c", status=1)
        self.assertIn("no overload of Pick takes (long)", result.stderr)
        self.assertEqual(
            re.findall(r"^Breakpoint (\d), \S+\(x = (\S)", result.stdout, re.M),
            [("1", '"'), ("2", "s"), ("3", "1")],
        )

    def test_a_column_picks_a_statement(self):
        result = flow(f"break {place('picks')}:101", "run")
        self.assertIn("Breakpoint 1, Program.Main.<lambda>(x = 1)", result.stdout)

    def test_rules_that_make_no_sense(self):
        faults = {
            "break Leaf if 1 +": "expected a value",
            "hits 1 often": "expected a hit count",
            "hits 1 %0": "expected a hit count",
            "condition 9 true": "there is no breakpoint 9",
            "log Leaf": "needs a location and a message",
            "catch fire": "expected 'catch throw'",
            "enable x": "expected a number",
            "set just-my-code maybe": "expected 'on' or 'off'",
        }
        self.assert_says(flow("break Leaf", *faults, status=1).stderr, *faults.values())


class Exceptions(TestCase):
    def stops(self, *commands):
        result = flow(*commands, "run", *["continue"] * 9, status=1)
        self.assertIn("exited with code 0", result.stdout)
        return shown_marks(result)

    def test_thrown(self):
        self.assertEqual(
            self.stops("catch throw"), ["format", "parse", "argument", "shielded", "task"]
        )

    def test_by_type(self):
        self.assertEqual(
            self.stops("catch throw System.ArgumentException, TimeoutException"),
            ["argument", "shielded"],
        )
        self.assertEqual(
            self.stops("catch throw !FormatException NotSupportedException"),
            ["argument", "shielded"],
        )
        self.assertEqual(self.stops('catch throw if $exception.Message == "first"'), ["format"])

    def test_unhandled_in_your_code(self):
        self.assertEqual(self.stops("catch unhandled"), ["shielded", "task"])

    def test_one_that_escapes_async_main_or_async_void_stops_while_its_frame_is_there(self):
        result = debug(program("Doomed.cs"), "run", "print local", "run void", "print local")
        self.assertEqual(shown_marks(result), ["awaited", "forgotten"])
        self.assertEqual(variables(result), ["local = 7", "local = 8"])
        exact = debug(program("Doomed.cs"), "run", "run void", flags=["--exact=all"])
        self.assertEqual(shown_marks(exact), ["awaited", "forgotten"])

    def test_those_that_never_reach_your_code_stop_only_without_just_my_code(self):
        self.assertEqual(self.stops("catch throw OverflowException"), [])
        result = flow("set just-my-code off", "catch throw OverflowException", "run")
        self.assertIn("exception thrown: System.OverflowException", result.stdout)

    def test_the_frame_and_the_exception_are_there_to_see(self):
        result = flow("catch throw ArgumentException", "run", "print $exception.ParamName", "next")
        self.assert_says(result.stdout, "#0  Program.Throwing()", '$exception.ParamName = "second"')


class WithoutAFile(TestCase):
    def test_an_emitted_method_is_broken_into_and_stepped_as_il(self):
        result = debug(
            program("Emitter.cs"), "break Maths.Triple", "run", "next", "info locals", "finish"
        )
        self.assert_says(
            result.stdout,
            "is pending",
            "Maths.Triple(amount = 5) at IL_0000 in Made\n",
            "IL_0004:  leave",
            "V_0 = 15",
            "@triple",
        )

    def test_a_step_enters_it(self):
        self.assertIn("IL_0000:  ldarg.0", debug_at("Emitter.cs", "triple", "step").stdout)

    def test_a_dynamic_method_is_passed_through(self):
        result = debug_at("Emitter.cs", "light", "step", "backtrace")
        self.assertRegex(
            result.stdout, r"#0  Program.Called\(x = 15\).*\n#1  Light\(.*\n#2  Program.Main\(\)"
        )

    def test_a_saved_module_can_be_read_assembled_and_run(self):
        saved, rebuilt = self.folder / "saved" / "Made.dll", self.folder / "rebuilt" / "Made.dll"
        saved.parent.mkdir()
        rebuilt.parent.mkdir()
        debug_at("Emitter.cs", "light", "info modules", f"save-module Made '{saved}'")
        ilk("asm", "-", "-o", rebuilt, input=ilk("dis", saved).stdout)
        source = self.folder / "Caller.cs"
        source.write_text(
            "System.Console.Write(System.Reflection.Assembly.LoadFile(args[0])"
            '.GetType("Maths").GetMethod("Triple").Invoke(null, [4]));'
        )
        caller = compile_program(source.with_suffix(".dll"), source)
        for module in [saved, rebuilt]:
            self.assertEqual(dotnet(caller, module).stdout, "finally\n12")

    def test_a_module_that_is_not_there(self):
        result = debug_at("Emitter.cs", "light", "save-module Absent x.dll", status=1)
        self.assertIn("no loaded module is named Absent", result.stderr)


class Sources(TestCase):
    def test_a_path_map_finds_sources_that_have_moved(self):
        flags = [f"-pathmap:{SOURCES}=C:\\build\\src"]
        assembly = compile_program(self.folder / "Basic.dll", SOURCES / "Basic.cs", flags=flags)
        commands = [f"break {at('Basic.cs', 'sum')}", "run"]
        self.assertEqual(shown_marks(debug(assembly, *commands)), [])
        mapped = debug(assembly, *commands, f"set substitute-path c:/BUILD/src {SOURCES}", "frame")
        self.assertEqual(shown_marks(mapped), ["sum"])
        by_flag = debug(assembly, *commands, flags=["--source-map", f"C:\\build\\src={SOURCES}"])
        self.assertEqual(shown_marks(by_flag), ["sum"])
