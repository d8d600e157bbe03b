"""A condition, a message or a hover never assigns, and in VB and F# `=` compares."""

import re

from dap_client import Client, Refused, TestCase
from debugging import SOURCES, at, debug, debug_at, program, variables
from support import dotnet

ADD = at("Flow.cs", "add")
NEVER = "would change the program, and a condition, a message or a hover never assigns"


class InCSharp(TestCase):
    def test_a_condition_that_assigns_is_refused_when_it_is_set(self):
        refused = {
            f"break {ADD} if i = 3": f"'=' {NEVER}; use '==' to compare",
            f"break {ADD} if i > 99 && (i += 3) > 0": f"'+=' {NEVER}",
            f"tbreak {ADD} if i++ > 3": f"'++' {NEVER}",
            "break Leaf if --i > 3": f"'--' {NEVER}",
            'catch throw if int.TryParse("1", out i)': f"'out' {NEVER}",
        }
        commands = [*refused, f"break {ADD}", "condition 1 (i = 3) > 0", "run"]
        result = debug(program("Flow.cs"), *commands, "break Leaf if i = 3", status=1)
        first = next(iter(refused.values()))
        self.assertEqual(
            result.stderr.splitlines(),
            [f"ilk: error: {each}" for each in [*refused.values(), first, first]],
        )

    def test_one_whose_language_was_not_known_stops_at_its_first_hit(self):
        result = debug(program("Flow.cs"), "catch throw if $exception.HResult = 0", "run")
        self.assert_says(result.stderr, "the condition of breakpoint 1 failed", "use '=='")

    def test_a_message_does_not_assign(self):
        log = f"log {at('Flow.cs', 'try')} {{total = 0}} {{total++}} {{total}}"
        result = debug(program("Flow.cs"), log, "run")
        self.assert_says(result.stdout, f"<'=' {NEVER}", f"<'++' {NEVER}> 45\n")

    def test_in_an_editor(self):
        client = Client(self)
        (refused,) = client.set_breakpoints("Flow.cs", "add", condition="i = 3")
        self.assertEqual((refused["verified"], NEVER in refused["message"]), (False, True))
        client.set_breakpoints("Flow.cs", "add", condition="i == 3")
        client.launch(program("Flow.cs"))
        client.stopped()
        for text in ["i = 7", "i++", "i <<= 1"]:
            self.assertRaisesRegex(Refused, NEVER, client.evaluate, text, context="hover")
        self.assertEqual(client.values()["i"], "3")
        self.assertEqual(client.evaluate("i = 7", context="repl")["result"], "7")


class InOtherLanguages(TestCase):
    SOURCES = ["Equality.vb", "Equality.fs"]

    def test_equals_compares_as_the_compiler_has_it(self):
        for source in self.SOURCES:
            with self.subTest(source):
                cases = re.findall(r"^ +Show\((.*)\)", (SOURCES / source).read_text(), re.M)
                answers = re.findall(r"^= (.*)", dotnet(program(source)).stdout, re.M)
                self.assertEqual(len(cases), len(answers))
                result = debug_at(source, "ready", *[f"print {case}" for case in cases])
                self.assertEqual(
                    result.stdout.splitlines()[-len(cases):],
                    [f"{case} = {answer}" for case, answer in zip(cases, answers)],
                )

    def test_a_condition_compares_and_set_assigns(self):
        for source in self.SOURCES:
            with self.subTest(source):
                commands = [f"break {at(source, 'round')} if i = 3", "run", "set two = 5"]
                result = debug(program(source), *commands, "set two += i = 3 ? 1 : 0", "p two")
                self.assert_says(result.stdout, "round 1\n", "round 2\n", "two = 6\n")
                self.assertNotIn("round 3\n", result.stdout)

    def test_an_empty_nullable_makes_a_condition_false(self):
        place = at("Equality.vb", "round")
        result = debug(program("Equality.vb"), f"break {place} if none <> 1", "run")
        self.assert_says(result.stdout, "round 3\n", "exited with code 0")

    def test_a_condition_passes_no_variable_by_reference(self):
        place = at("Equality.vb", "round")
        result = debug(program("Equality.vb"), f"break {place} if Bump(i)", "run", "print i")
        self.assertIn("Bump could assign to its argument", result.stderr)
        self.assertEqual(variables(result), ["i = 1"])

    def test_an_editor_sets_but_a_hover_compares(self):
        client = self.stop_at("Equality.vb", "ready")
        self.assertEqual(client.evaluate("two = 3", context="hover")["result"], "false")
        frame = client.frames()[0]["id"]
        client.request("setExpression", expression="two", value="4", frameId=frame)
        scope = client.scope()["variablesReference"]
        client.request("setVariable", variablesReference=scope, name="some", value="5")
        self.assertEqual([client.values()[name] for name in ["two", "some"]], ["4", "5"])
