"""How variables are found and shown."""

from debugging import TestCase, at, debug, debug_at, program, variables


class Values(TestCase):
    def test_primitives_and_enums(self):
        self.assertEqual(
            variables(debug_at("Values.cs", "primitives", "info locals")),
            [
                "yes = true", "letter = 'x'", r"newline = '\n'", "tiny = -8", "octet = 200",
                "small = -300", "port = 65535", "big = 4000000000",
                "least = -9223372036854775808", "most = 18446744073709551615",
                "third = 0.33333334", "tenth = 0.1", "hundred = 100", "nothing = NaN",
                "price = -12.50", "cent = 0.01", "native = -2", "some = 5", "none = null",
                "color = Blue", "odd = 9", "access = Read | Run",
            ],
        )

    def test_strings_are_escaped_and_cut(self):
        self.assertEqual(
            variables(debug_at("Values.cs", "strings", "info locals", "print endless")),
            [
                'plain = "héllo \U0001F600"',
                'empty = ""',
                "missing = null",
                r'hostile = "\u001b[2J\t\"\\\0\u009b\ud800"',
                f'endless = "{"a" * 200}"... (100000 characters)',
                f'endless = "{"a" * 4000}"... (100000 characters)',
            ],
        )

    def test_arrays_and_objects(self):
        point = "Point {X = 1, Y = 2}"
        self.assertEqual(
            variables(debug_at("Values.cs", "objects", "info locals")),
            [
                "numbers = int[3] {1, 2, 3}",
                "grid = int[2, 3] {{1, 2, 3}, {4, 5, 6}}",
                'jagged = string[2][] {string[1] {"a"}, null}',
                "many = byte[1000000] {" + "0, " * 30 + "...}",
                f"point = {point}",
                "boxed = 42",
                f'dog = Dog {{Name = "Rex", Friend = Dog {{...}}, Home = {point}}}',
                f'pair = ["k", {point}]',
                "distance = 30",
            ],
        )

    def test_paths_reach_fields_and_elements(self):
        expected = ["grid[1, 2] = 6", 'jagged[0][0] = "a"', "dog.Friend.Home.Y = 2"]
        commands = [f"print {each.split(' = ')[0]}" for each in expected]
        self.assertEqual(variables(debug_at("Values.cs", "objects", *commands)), expected)

    def test_by_refs_and_the_members_of_this(self):
        result = debug_at("Values.cs", "fetch", "p distance", "p Name", "p this.Home.X", "p Count")
        self.assertEqual(
            variables(result), ["distance = 30", 'Name = "Rex"', "this.Home.X = 1", "Count = 11"]
        )

    def test_paths_that_lead_nowhere(self):
        faults = {
            "nobody": "there is no variable named nobody here",
            "dog.Tail": "dog has no member named Tail",
            "numbers[3]": "the index 3 is outside numbers",
            "numbers[-1]": "the index -1 is outside numbers",
            "grid[1]": "grid takes 2 numbers in brackets",
            "point[0]": "point is not an array",
            "jagged[1][0]": "jagged[1] is null",
            "distance +": "expected a value at the end",
            "": "expected an expression",
        }
        result = debug_at("Values.cs", "objects", *[f"print {path}" for path in faults], status=1)
        self.assert_says(result.stderr, *faults.values())


class Members(TestCase):
    def test_hidden_inherited_and_inline_ones(self):
        commands = ["x declared", "p declared", "x tagged", "p numbers", "p words"]
        commands += ["p numbers[^1] + words[2].ToUpper()", "p perThread", "p lambda", "p function"]
        output = debug_at("Members.cs", "objects", *commands, "x doubled").stdout
        self.assertEqual(
            output.split("@objects\n")[1].splitlines()[:14],
            [
                'Hidden = "derived"', 'Overridden = "derived"', "Field = 2",
                'Hidden (Base) = "base"', "Field (Base) = 1",
                "declared = Derived {Field (Base) = 1, Field = 2}",
                'Tag = "t"', "[0] = 5",
                "numbers = Three<short> (Length = 3) {0, -4, 5}",
                'words = Three<string> (Length = 3) {null, null, "last"}',
                'numbers[^1] + words[2].ToUpper() = "5LAST"',
                "perThread = 0",
                "lambda = Func<int> {Objects.<lambda>}",
                "function = Func<int> {Objects.Local}",
            ],
        )
        self.assertIn("_enumerator = List<int>.Enumerator {_list = null, ", output)

    def test_a_ref_can_be_set_only_once_it_is_bound(self):
        changes = ["set alias = 8", "print Increase(ref alias)"]
        result = debug_at(
            "Members.cs", "objects", *changes, "next", *changes, "print actual.Field", status=1
        )
        self.assertEqual(result.stderr.count("that ref does not refer to a variable yet"), 2)
        self.assertIn("actual.Field = 9\n", result.stdout)


class Scopes(TestCase):
    def test_the_variables_of_a_query(self):
        within = f"break {at('Members.cs', 'within-query')}"
        result = debug_at("Members.cs", "query", "info args", within, "continue", "info locals")
        self.assertEqual(variables(result), ["n = 3", "square = 9", "cube = 27"] * 2)
        self.assertNotIn("Transparent", result.stdout)

    def test_visual_basic_has_static_locals_and_ignores_case(self):
        def until(mark):
            return [f"tbreak {at('Statics.vb', mark)}", "continue"]

        result = debug_at(
            "Statics.vb", "constructor", "info locals",
            *until("shared"), "p runs", "p total", "set GAUGE.owner = gauge.OWNER.toupper()",
            *until("instance"), "p CALLS", "p me.reading", "p owner",
            *until("query"), "info args",
        )
        self.assertEqual(
            variables(result),
            [
                "made = 5", "runs = 1", "total = 4", "CALLS = 14",
                "me.reading = 7", 'owner = "ANN"', "n = 3", "square = 9", "cube = 27",
            ],
        )

    def test_only_locals_in_scope_are_shown(self):
        inside = debug_at("Basic.cs", "loop", "info locals")
        self.assertEqual(variables(inside), ["total = 48", "i = 0", "square = 0"])
        after = debug_at("Basic.cs", "after-loop", "info locals", "print V_0")
        self.assertEqual(variables(after), ["total = 53", "V_0 = 53"])

    def test_a_method_without_variables(self):
        result = debug(program("Lowered.cs"), "break Hide", "run", "info locals", "info args")
        self.assertIn("No locals.\nNo arguments.\n", result.stdout)

    def test_an_async_method_after_its_await(self):
        result = debug_at("Lowered.cs", "resumed", "info args", "info locals", "print seed")
        self.assertEqual(
            variables(result),
            ["this = Program {seed = 4}", "amount = 10", "before = 15", "seed = 4"],
        )

    def test_an_iterator(self):
        result = debug_at("Lowered.cs", "yield", "continue", "info args", "info locals")
        self.assertEqual(variables(result), ["count = 2", "i = 2"])

    def test_captured_variables_inside_and_outside_a_lambda(self):
        inside = debug_at("Lowered.cs", "lambda", "info args", "info locals")
        self.assertEqual(variables(inside), ["item = 5", "total = 0", "factor = 3"])
        outside = debug_at("Lowered.cs", "captured", "info args", "print total")
        self.assertEqual(variables(outside), ["factor = 3", "total = 15"])

    def test_a_local_function(self):
        result = debug_at("Lowered.cs", "local-function", "info args", "info locals", "p Inner(1)")
        self.assertIn("extra = 2\nouter = 40\nInner(1) = 41\n", result.stdout)

    def test_a_local_function_that_uses_only_this_can_be_called(self):
        self.assertIn("Times(5) = 10\n", debug_at("Members.cs", "twice", "p Times(5)").stdout)

    def test_a_file_local_type_and_the_parameter_of_its_primary_constructor(self):
        result = debug(
            program("Renamed.cs"), "break Counter.Twice", "break '<Renamed>F0A__Counter'::Twice",
            "run", "print start", "print this",
        )
        self.assertEqual(result.stdout.count(" in Counter.Twice\n"), 2)
        self.assertIn("Counter.Twice(this = Counter {...}) at ", result.stdout)
        self.assertEqual(variables(result), ["start = 3", "this = Counter {start = 3}"])
