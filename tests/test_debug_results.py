"""The values that calls return, in each way that the calling conventions have."""

import re

from dap_client import TestCase
from debugging import at, debug, debug_at, frames, program, shown_marks

RESULTS = {
    "Decimal": "-1.5",
    "Float": "2.5",
    "SByte": "-3",
    "Colour": "Green",
    "Null": "null",
    "Ref": "7",
    "Nullable": "8",
    "Bytes": "Bytes {A = 1, B = 2, C = 3}",
    "Lone": "Lone {X = 1.5}",
    "Floats": "Floats {X = 1, Y = 2, Z = 3}",
    "Doubles": "Doubles {W = 1, X = 2, Y = 3, Z = 4}",
    "Mixed": "Mixed {X = 0.5, N = 6}",
    "Shared": "Shared {N = 1, X = 2, Y = 3}",
    "Nested": "Nested {First = Lone {X = 1}, Second = Lone {X = 2}}",
    "Packed": "Packed {A = 1, N = 2}",
    "Union": "Union {X = 1, N = 1065353216}",
    "Three": "Three (Length = 3) {0, 0, 9}",
    "Vector2": "{<1, 2>}",
    "Vector128": "<1, 2, 3, 4>",
    "Int128": "{18446744073709551618}",
    "Date": "{01/02/2020 00:00:00}",
    "Pair": "(1.5, 0.25)",
    "Named": 'Named {Name = "nn", N = 4}',
    "Large": 'Large {Name = "lll", A = 1, B = 2, Items = int[1] {5}}',
}


def returned(result):
    """A date has the form of the program's culture, which under Wine is American."""
    text = result.stdout.replace("1/2/2020 12:00:00 AM", "01/02/2020 00:00:00")
    return dict(re.findall(r"(?m)^Results\.Make(\w+)\S* returned (.*)", text))


def in_optimised_code(*commands, tiered=0):
    """A caller that is already running keeps its code when its callees get breakpoints."""
    return debug(
        program("Results.cs", optimize=True), "run", *commands, arguments=["break"], marks=True,
        flags=["--exact=off", "--env", f"DOTNET_TieredCompilation={tiered}"],
    )


class Results(TestCase):
    maxDiff = None

    def test_a_step_keeps_each_through_a_collection(self):
        for exact in ["auto", "off"]:
            with self.subTest(exact=exact):
                result = debug(
                    program("Results.cs"),
                    f"break {at('Results.cs', 'all')}", "run", "next", "info returned",
                    flags=[f"--exact={exact}"],
                )
                self.assertEqual(returned(result), RESULTS)

    def test_finish_into_optimised_code(self):
        wanted = {**RESULTS, "Span": "ReadOnlySpan<char> (Length = 2) {'b', 'c'}"}
        result = in_optimised_code(
            *[f"tbreak Results.Make{name}" for name in wanted],
            *["continue", "finish"] * len(wanted),
        )
        self.assertRegex(result.stdout, r"Results.All\(.*\[jit, optimised\]\n.*\n.*returned")
        self.assertEqual(returned(result), wanted)

    def test_no_value_is_guessed_in_code_that_has_no_record_of_its_calls(self):
        result = in_optimised_code(
            "break Results.MakeSpan", "continue", "finish", "next", "info returned", tiered=1
        )
        self.assertEqual(list(returned(result)), ["Span"])

    def test_a_struct_can_be_passed_on(self):
        result = debug_at("Results.cs", "large", "next", "print Describe($return)")
        self.assertIn('= "lll2"', result.stdout)

    def test_a_struct_is_a_copy(self):
        uses = "print ($return with { B = 7 }).B", "print new[] { $return }[0].B"
        self.assertRegex(debug_at("Results.cs", "large", "next", *uses).stdout, r"B = 7\n.*B = 2\n")

    def test_a_method_and_its_handlers_are_one_frame(self):
        for mark in "try", "catch":
            result = debug_at("Results.cs", mark, "delete", "backtrace", "finish")
            self.assertEqual(len(frames(result)), 2)
            self.assertEqual(shown_marks(result), [mark, "caller"])
            self.assertIn("Guarded returned 2", result.stdout)
        inside = debug_at("Results.cs", "catch", "next", "backtrace")
        self.assertEqual(len(frames(inside)), 2)

    def test_a_step_out_stops_before_the_next_statement_on_the_line_of_the_call(self):
        result = debug_at("Results.cs", "end", "next", "print cell")
        self.assertRegex(result.stdout, r"@caller\ncell = 2\n")

    def test_a_struct_expands_in_an_editor(self):
        client = self.stop_at("Results.cs", "large")
        client.move("next")
        large = client.children(client.scope())["Results.MakeLarge returned"]
        self.assertEqual(client.values(large)["Name"], '"lll"')
