"""Frames and values that are easy to get slightly wrong."""

import re

from dap_client import Client, TestCase
from debugging import at, debug, debug_at, frames, line, program, shown_marks


def methods(result):
    return [re.match(r"#\d+ +([\w.]+)", frame)[1] for frame in frames(result)]


class Frames(TestCase):
    def test_a_finally_block_has_no_frame_of_its_own(self):
        result = debug_at(
            "Details.cs", "finally", "backtrace", "break Dispose", "continue", "backtrace"
        )
        stack = ["Details.Finally", "Details.Main"]
        self.assertEqual(methods(result), [*stack, "Resource.Dispose", *stack])

    def test_finish_leaves_the_method_from_a_finally_block(self):
        self.assertEqual(shown_marks(debug_at("Details.cs", "finally", "finish"))[-1], "values")

    def test_floating_point_variables_in_registers_are_not_misread(self):
        result = debug(
            program("Details.cs", optimize=True), "break Scale", "run",
            flags=["--exact=off", "--env", "DOTNET_TieredCompilation=0"],
        )
        self.assertRegex(
            result.stdout,
            r"Scale\(times = 1, by = (2.5|<optimised away>), and = (3.5|<optimised away>)\)",
        )

    def test_the_abort_of_an_abandoned_call_stops_nothing(self):
        result = debug_at(
            "Details.cs", "values", "catch throw", "set time-limit 100", "print Slow()",
            f"break {at('Details.cs', 'finally')}", "continue", status=1,
        )
        self.assertIn("the call cannot be ended", result.stderr)
        self.assertEqual(shown_marks(result), ["values", "finally"])


class Values(TestCase):
    def test_each_generic_type_has_its_own_arguments(self):
        client = self.stop_at("Details.cs", "values")
        types = {name: each.get("type") for name, each in client.children(client.scope()).items()}
        self.assertEqual(types["inner"], "Outer<char>.Inner<int>")
        self.assertEqual(types["plain"], "Outer<char>.Plain")
        self.assertEqual(
            types["keys"], "System.Collections.Generic.Dictionary<int, string>.KeyCollection"
        )

    def test_proxies_hidden_members_and_the_statics_of_null(self):
        result = debug_at(
            "Details.cs", "values", "expand holder", "expand brief", "expand none",
            "expand holder,hidden", "expand brief,raw,hidden",
        )
        self.assertRegex(
            result.stdout,
            r"Shown = 2\nShown = 5\nStatic members:\n  count = 6\n(.*\n)*secret = 3\n(.*\n)*"
            r"never = 4\n",
        )

    def test_the_evaluation_options_of_vsdbg(self):
        options = {"showRawValues": True, "allowImplicitFuncEval": False}
        client = self.stop_at("Details.cs", "values", expressionEvaluationOptions=options)
        self.assertEqual(client.values(client.evaluate("brief")), {"never": "4"})
        self.assertRegex(client.values(client.evaluate("some"))["Twice"], "^<")
        self.assertEqual(client.values(client.evaluate("some,ac"))["Twice"], "12")


class HitConditions(TestCase):
    def rounds(self, condition):
        client = Client(self)
        wanted = [{"line": line("Details.cs", "round"), "hitCondition": condition}]
        client.request("setBreakpoints", source={"path": "Details.cs"}, breakpoints=wanted)
        client.launch(program("Details.cs"))
        rounds = []
        while client.stops_again():
            rounds.append(int(client.evaluate("i")["result"]))
            client.request("continue", threadId=client.thread)
        return rounds

    def test_the_count_may_be_an_expression(self):
        self.assertEqual(self.rounds("> limit"), [4, 5])
        self.assertEqual(self.rounds("1 + 1"), [2])

    def test_one_that_fails_stops_the_program(self):
        self.assertEqual(self.rounds("nothing"), [1, 2, 3, 4, 5])
