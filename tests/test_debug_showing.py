"""Showing a value gives what the program would get, and neither changes nor blocks the program."""

import re
from pathlib import Path

import support
from dap_client import Refused, TestCase
from debugging import SOURCES, at, build_folder, debug, debug_at, program, variables

HARMLESS_OUTPUT = "0 0 False 11\ninitialised\n20\nreal text\n"
OBJECTS = "counter talker guarded proxied lazy query scaled hidden".split()


def shown(source, mark, *commands):
    return debug_at(source, mark, *commands).stdout.split(f"@{mark}\n")[1].splitlines()


def is_lazy(variable):
    return variable.get("presentationHint", {}).get("lazy", False)


class HarmlessGetters(TestCase):
    def assert_getters_match(self, assembly, **options):
        commands = f"break {at('Getters.cs', 'ready')}", "run", "expand getters", "continue"
        output = debug(assembly, *commands, **options).stdout
        interpreted, real = (
            re.search(r"^Integers = .*^Hashes = \w+$", part, re.M | re.S)[0].splitlines()
            for part in output.split("\nready\n")
        )
        self.assertEqual(interpreted, real)

    def test_they_show_what_they_then_give_the_program(self):
        self.assert_getters_match(program("Getters.cs"))

    def test_they_do_on_the_older_runtimes(self):
        for major in 8, 9:
            with self.subTest(major):
                runtime, environment = support.older_runtime(self, major)
                output = build_folder() / f"getters-{major}" / "Getters.dll"
                support.compile_program(output, SOURCES / "Getters.cs", runtime=runtime)
                self.assert_getters_match(output, env=environment)

    def test_a_delegate_finds_the_generic_arguments_of_a_static_method(self):
        lines = shown("Internals.cs", "ready", "expand internals")
        self.assertIn('Delegates = "RegexaInt32Typeb"', lines)

    def test_fsharp_unions_and_printf(self):
        self.assertEqual(
            shown("Shown.fs", "values", "info locals", "print some.IsSome"),
            [
                "colour = Green",
                'wrapped = Wrapped "a b"',
                "tree = Node (Node (Leaf, 1, Leaf), 2, Leaf)",
                'many = Many[5] {A, B 1, C (2, "c"), D Red, E (B 3)}',
                'either = Right "r"',
                "result = Ok 4",
                "some = Some(5)",
                "money = {6.50 EUR (3)}",
                "some.IsSome = true",
            ],
        )


class HarmfulGetters(TestCase):
    def test_the_prompt_leaves_the_program_as_it_was(self):
        commands = ["info locals", *[f"expand {name}" for name in OBJECTS], "continue"]
        output = "\n".join(shown("Harmful.cs", "ready", *commands))
        self.assertIn(f"\n{HARMLESS_OUTPUT}Program exited with code 0.", output)
        self.assertNotRegex(output, r" ran\b|enumerated")
        self.assert_says(
            output,
            "Next = 1\nShared = 1\nCount = 0\ncount = 0\n",
            "Quiet = 5\nLoud = <not evaluated: Console.WriteLine needs native code>\n",
            "Exits = <not evaluated: ",
            "Recursive = <not evaluated: its calls nest too deeply>\n",
            "Locked = <not evaluated: it would wait for a lock that another thread holds>\n",
            "Waiting = <not evaluated: ",
        )

    def test_the_runtime_survives_a_look_at_its_internal_getters(self):
        output = "\n".join(shown("Internals.cs", "ready", "expand type.Cache", "continue"))
        self.assert_says(
            output,
            "FunctionPointerReturnAndParameterTypes = <not evaluated: ",
            "done\nProgram exited with code 0.",
        )

    def test_code_that_cannot_be_interpreted_gets_no_made_up_outcome(self):
        word, digits, trace = shown("Internals.cs", "ready", "expand internals")[:3]
        self.assertRegex(word, r"Word = (26|<not evaluated: .* needs .*>)$")
        self.assertRegex(digits, r"Digits = <not evaluated: .* needs code that has no metadata>")
        self.assertRegex(trace, r"Trace = <not evaluated: it needs the stack trace")

    def test_print_runs_what_it_is_asked_to(self):
        lines = shown("Harmful.cs", "ready", "p talker.Loud", "p counter.Next", "p counter.Count")
        self.assertEqual(
            lines, ["getter ran", "talker.Loud = 6", "counter.Next = 1", "counter.Count = 1"]
        )

    def test_a_hover_changes_nothing(self):
        client = self.stop_at("Harmful.cs", "ready")
        for expression, value in ("counter.Next", "1"), ("counter.Next", "1"), ("lazy.Value", "11"):
            self.assertEqual(client.evaluate(expression, context="hover")["result"], value)
        client.finish()
        self.assertEqual(client.output("stdout"), HARMLESS_OUTPUT)

    def test_an_editor_gets_the_rest_on_request(self):
        client = self.stop_at("Harmful.cs", "ready")
        objects = client.children(client.scope())
        members = client.children(objects["talker"]) | client.children(objects["proxied"])
        self.assertEqual(
            [name for name, member in members.items() if is_lazy(member)],
            ["ToString()", "Loud", "Exits", "Recursive", "Proxy View"],
        )
        self.assertEqual(list(client.values(members["Loud"]).values()), ["6"])
        client.finish()
        self.assertEqual(client.output("stdout"), "getter ran\n" + HARMLESS_OUTPUT)


class RightValues(TestCase):
    def test_a_backing_field_is_not_taken_for_its_property(self):
        lines = shown("Harmful.cs", "ready", "print scaled", "expand scaled", "expand hidden")
        self.assertEqual(lines, ["scaled = Scaled {Percent = 300}", "Percent = 300", "Plain = 4"])

    def test_a_static_has_the_value_that_its_initialiser_will_give(self):
        client = self.stop_at("Harmful.cs", "ready")
        self.assertEqual(client.evaluate("Pure.Number", context="hover")["result"], "11")
        with self.assertRaisesRegex(Refused, "not evaluated"):
            client.evaluate("Untouched.Number", context="hover")
        self.assertEqual(client.evaluate("Untouched.Number", context="repl")["result"], "9")

    def test_an_exception_has_its_real_message(self):
        result = debug(program("Harmful.cs"), "catch throw Custom", "run", "print $exception")
        self.assert_says(result.stdout, "thrown: Custom: real text\n", "= Custom: real text\n")

    def test_a_variable_of_another_case_does_not_hide_a_field(self):
        result = debug_at("Closures.cs", "default", "print v", "info locals")
        self.assertEqual(variables(result), ['v = "field"'])

    def test_a_frame_has_its_type_arguments_and_the_kinds_of_its_parameters(self):
        client = self.stop_at("Closures.cs", "inner")
        client.move("continue")
        names = [frame["name"].rsplit(" [", 1)[0] for frame in client.frames()]
        self.assertEqual(
            [name for name in names if name.startswith("Pair")],
            [
                "Pair<int>.Lid.Later<string, byte>.<lambda>(string c)",
                "Pair<int>.Lid.Later<string, byte>(int a)",
                "Pair<int>.Lid.Later<string, byte>(int a)",
                "Pair<int>.Lid.Put<string>"
                "(in int a, out string b, ref string c, ref readonly double d)",
            ],
        )

    def test_only_the_start_of_a_huge_string_is_read(self):
        client = self.stop_at("Harmful.cs", "huge", args=["huge"])
        self.assertRegex(client.values()["text"], r'^"x{4000}"\.\.\. \(200000000 characters\)$')
        status = Path(f"/proc/{client.process.pid}/status").read_text()
        self.assertLess(int(re.search(r"VmHWM:\s*(\d+) kB", status)[1]), 300_000)  # It has 400 MB.
