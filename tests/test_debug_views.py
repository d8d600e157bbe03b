"""Values that need more than their fields: results, pointees, attributes, and waiting threads."""

from dap_client import Client, TestCase
from debugging import Running, debug_at, debug_attached, program, variables, wait_until


def shown(*commands, **options):
    return debug_at("Views.cs", "show", *commands, **options)


class AtThePrompt(TestCase):
    def test_each_form_of_display(self):
        result = shown("p seat", "p box", "p version", "p mode", "p mode,raw", "expand tin")
        self.assertEqual(
            variables(result),
            ["seat = seat 7", "box = box of 5", "version = version 8", "mode = mode 1"]
            + ["mode = On", "Shown = 18"],
        )

    def test_the_compilers_wrappers_and_an_expando_show_their_items(self):
        self.assert_says(
            shown("p one", "p three", "p spread", "p bag", "p one[0] + three[2]").stdout,
            "(Count = 1) {5}", "(Count = 3) {5, 6, 7}", "(Count = 2) {3, 17}",
            '(Count = 1) {["Age"] = 5}', "= 12",
        )

    def test_a_sequence_is_enumerated_only_on_request(self):
        self.assertIn("pulls 0", shown("info locals", "expand endless", "continue").stdout)
        result = shown("p large,results", "expand large,results,h", "p untyped,results")
        self.assert_says(result.stdout, "{3, 17}", "[1] = 0x00000011", '{"a", 2}')
        self.assert_says(
            shown("p endless,results", "continue", merge=True).stdout,
            "only the first 10000", "int[10000] {1, 2, ", "pulls 10000",
        )
        self.assertIn("only a sequence", shown("p seat,results", status=1).stderr)

    def test_pointers_and_types_expand(self):
        result = shown("expand at", "expand first", "expand Options")
        self.assertIn("A = 1\nB = 2\n* = 1\nRetries = 3\n", result.stdout)

    def test_a_string_as_it_is(self):
        self.assertIn('\nroses\n\tviolets "b"\n\\u001b[2J\n', shown("p poem,text").stdout)

    def test_a_primary_constructors_parameters_are_locals(self):
        result = debug_at("Views.cs", "primary", "info locals", "p unit")
        self.assertEqual(variables(result), ["rate = 3", 'unit = "m"'])

    def test_a_local_function_changes_what_it_captures(self):
        self.assert_says(shown("p Add(10)", "continue").stdout, "Add(10) = 10", "total 11")


class InAnEditor(TestCase):
    def test_specifiers_reach_the_children(self):
        client = self.stop_at("Views.cs", "show")
        raw = client.values(client.evaluate("tin,raw"))
        self.assertEqual(raw, {"Own": "17", "Seat": "Seat {row = 7}"})
        self.assertEqual(client.values(client.evaluate("numbers,h"))["[3]"], "0x00000011")
        self.assertEqual(client.values(client.evaluate("Options")), {"Retries": "3"})
        self.assertEqual(client.evaluate("poem,text")["result"].splitlines()[0], "roses")

    def test_names_and_types_from_a_display(self):
        client = self.stop_at("Views.cs", "show")
        ticket = client.evaluate("ticket")
        other = client.children(ticket)["twice 4"]
        self.assertEqual((ticket["type"], other["type"]), ("ticket of 4", "double 4"))
        self.assertEqual(other["value"], "8")

    def test_results_are_a_click_away(self):
        client = self.stop_at("Views.cs", "show")
        offered = client.children(client.evaluate("large"))["Results View"]
        self.assertTrue(offered["presentationHint"]["lazy"])
        (results,) = client.children(offered).values()
        self.assertEqual(client.values(results), {"[0]": "3", "[1]": "17"})

    def test_a_modules_path_is_absolute(self):
        client = Client(self)
        assembly = program("Views.cs")
        client.set_breakpoints("Views.cs", "show")
        client.launch("./Views.dll", cwd=assembly.parent)
        client.stopped()
        modules = {each["name"]: each for each in client.request("modules")["modules"]}
        self.assertEqual(modules["Views.dll"]["path"], str(assembly))


class OnAWaitingThread(TestCase):
    def test_values_read_well_and_nothing_changes(self):
        running = Running(self, "dotnet", program("Views.cs"), "wait")
        wait_until(lambda: "Sleep" in debug_attached(running.pid, "backtrace").stdout)
        commands = ["info locals", "p when.Year", "p map[1]", "p list.Contains(4)"]
        commands += ["p list.Remove(4)", "p list.Count"]
        result = debug_attached(running.pid, *commands, status=1)
        self.assert_says(
            result.stdout,
            "when = {2020-02-29 13:04:05}", "last = {9999-12-31 23:59:59.9999999}",
            "there = {2000-12-31 23:30:00 -03:30}", "span = {-2.03:04:05.0060000}",
            "day = {1900-03-01}", "id = {01234567-89ab-cdef-0102-0304050607ff}",
            '{[1] = "one"}', "Status = WaitingForActivation", "fault = FormatException: bad",
            "when.Year = 2020", 'map[1] = "one"', "list.Contains(4) = true", "list.Count = 1",
        )
        self.assertEqual(result.stderr.count("the thread is waiting"), 1)
