"""What a source step passes over, which call it enters, and gdb's habits at each stop."""

from dap_client import Client
from debugging import TestCase, at, debug, debug_at, line, program, shown_marks, variables


def place(mark):
    return at("Steps.cs", mark)


def steps_at(mark, *commands, **options):
    """Passes over the program's own Debugger.Break()."""
    lead = ["continue"] if line("Steps.cs", mark) > line("Steps.cs", "break") else []
    lead = ["continue"] if mark in ["recursion", "search"] else lead
    return debug(
        program("Steps.cs"), f"tbreak {place(mark)}", "run", *lead, *commands, **options
    )


def entered(result):
    """The marks of the lines shown after the first breakpoint."""
    marks = shown_marks(result)
    return marks[2:] if marks[0] == "break" else marks[1:]


class Filtering(TestCase):
    def test_a_step_passes_over_a_property_and_all_that_it_calls(self):
        self.assertEqual(entered(steps_at("property", "step 2")), ["half"])

    def test_a_step_passes_over_an_operator(self):
        self.assertNotIn("operator", entered(steps_at("sum", "step 8")))

    def test_the_setting_turns_that_off(self):
        result = steps_at("property", "set step-filtering off", "step")
        self.assertEqual(entered(result), ["getter"])

    def test_an_instruction_step_still_enters(self):
        self.assertIn("getter", entered(steps_at("property", "stepi 2")))

    def test_without_just_my_code_a_step_passes_through_code_without_source(self):
        result = debug(
            program("Steps.cs"), "set just-my-code off", f"break {place('callback')}", "run",
            "step 2",
        )
        self.assertEqual(entered(result), ["twice"])
        self.assertNotIn("System.", result.stdout)

    def test_a_break_on_a_line_that_was_shown_does_not_stop_again(self):
        result = debug_at("Steps.cs", "break", "next")
        self.assertEqual(shown_marks(result), ["break", "fib"])


class Choosing(TestCase):
    def test_at_the_prompt(self):
        for name, method in [("Half", "Half"), ("Steps.Twice", "Twice"), ("Width", "get_Width")]:
            with self.subTest(name):
                result = steps_at("nested", f"step {name}", "backtrace")
                self.assertIn(f"#0  Steps.{method}(", result.stdout)
                self.assertIn(f"#1  Steps.Main() at {place('nested')}", result.stdout)

    def test_a_wrong_name_gets_the_choices(self):
        self.assertIn(
            "it calls Steps.get_Width, Steps.Twice, Steps.Half",
            steps_at("nested", "step Third", status=1).stderr,
        )

    def test_in_an_editor(self):
        client = Client(self)
        client.set_breakpoints("Steps.cs", "property", "nested")
        client.launch(program("Steps.cs"), enableStepFiltering=False)
        thread = client.event("stopped")["threadId"]

        def top_after(command, **arguments):
            client.request(command, threadId=thread, **arguments)
            client.event("stopped")
            return client.request("stackTrace", threadId=thread)["stackFrames"][0]

        self.assertIn("get_Width", top_after("stepIn")["name"])
        targets = client.request("stepInTargets", frameId=top_after("continue")["id"])["targets"]
        self.assertEqual(
            [each["label"] for each in targets], ["Steps.get_Width", "Steps.Twice", "Steps.Half"]
        )
        self.assertIn("Half", top_after("stepIn", targetId=targets[2]["id"])["name"])


class LongLines(TestCase):
    """With a trap for each round or call, none of these would end within the tests' time limit."""

    def test_recursion(self):
        result = steps_at("recursion", "next", "print sum", "info returned")
        self.assertEqual(entered(result), ["summed"])
        self.assert_says(result.stdout, "sum = 196418", "returned 121393", "returned 75025")

    def test_loops_that_end_in_each_way(self):
        result = steps_at("rounds", "next", "print sum", "step", "next")
        self.assertEqual(entered(result), ["spin", "throwing", "caught"])
        self.assertIn("sum = 2249998696418", variables(result))
        self.assertEqual(entered(steps_at("search", "next")), ["found"])


class Habits(TestCase):
    def test_a_display_is_shown_at_each_stop(self):
        result = debug(
            program("Steps.cs"), "display area,h", f"break {place('sum')}", "run", "display nope",
            "next", "undisplay 2", "info display", "next",
        )
        self.assertEqual(result.stdout.count("1: area = 0x00000002\n"), 3)
        self.assertEqual(result.stdout.count("2: nope = ("), 2)
        self.assertIn("\n1: area,h\n", result.stdout)

    def test_commands_run_at_each_hit_until_one_resumes(self):
        result = debug(
            program("Steps.cs"), "break Twice", "commands", "silent", "print n", "continue",
            "print 99", "end", f"tbreak {place('callback')}", "commands", "print nested", "end",
            "run",
        )
        self.assertEqual(variables(result), ["n = 2", "n = 2", "n = 4", "nested = 4"])
        self.assertEqual(shown_marks(result), ["callback"])

    def test_saved_breakpoints_come_back_the_same(self):
        path = self.folder / "my points.ilk"
        made = [
            "break Twice if n > 2", "hits 1 %2", f"tbreak {place('sum')}", "commands",
            "print area", "end", "log Half half of {n}", "disable 3", "catch throw IOException",
        ]
        before = debug(
            program("Steps.cs"), *made, "break 18", f'save breakpoints "{path}"',
            "info breakpoints",
        )
        after = debug(program("Steps.cs"), f'source "{path}"', "info breakpoints")
        self.assertEqual(after.stderr, "")
        self.assertIn("Saved 5 breakpoints", before.stdout)
        listed = [r.stdout[r.stdout.index("\n1   "):].split("\n5   ") for r in [before, after]]
        self.assertEqual(listed[0][0], listed[1][0])
        self.assertEqual(listed[0][1].split("\n")[1], listed[1][1].split("\n")[1])
