"""Collections, tuples, constants and the attributes that shape a value; and setting variables."""

from debugging import TestCase, debug_at


def shown(mark, *commands, **options):
    """The lines that the commands print."""
    output = debug_at("Display.cs", mark, *commands, **options).stdout
    return output.split(f"@{mark}\n")[1].splitlines()


class Collections(TestCase):
    def test_they_are_shown_by_their_items(self):
        self.assertEqual(
            shown("collections", "info locals"),
            [
                "list = List<int> (Count = 3) {1, 2, 3}",
                'ages = Dictionary<string, int> (Count = 2) {["a"] = 1, ["b"] = 2}',
                "set = HashSet<char> (Count = 2) {'x', 'y'}",
                'queue = Queue<string> (Count = 2) {"first", "second"}',
                'sorted = SortedDictionary<int, string> (Count = 2) {[1] = "one", [2] = "two"}',
                "frozen = ImmutableArray<int> (Count = 2) {7, 8}",
                "numbers = Span<int> (Length = 3) {4, 5, 6}",
                "letters = ReadOnlySpan<char> (Length = 3) {'e', 'l', 'l'}",
                "sizes = Span<Size> (Length = 2) "
                "{Size {Width = 1, Height = 2}, Size {Width = 3, Height = 4}}",
                'words = Span<string> (Length = 3) {"p", null, "q"}',
                "offset = int[2, 1] {{0}, {0}}",
            ],
        )

    def test_the_commonest_need_no_call(self):
        lines = shown("collections", "set calls-to-show off", "p list", "p ages", "p queue")
        self.assertEqual([each.endswith("}") and "Count" in each for each in lines], [1, 1, 0])

    def test_items_have_their_indexes(self):
        self.assertEqual(shown("collections", "expand offset"), ["[5, -1] = 0", "[6, -1] = 0"])

    def test_looking_leaves_them_as_they_were_and_setting_does_not(self):
        changes = ["numbers[2] = 60", "sizes[1].Width = 33", "list[0] = 11", 'ages["b"] = 22']
        self.assertIn("6 3 1 2", shown("collections", "info locals", "next"))
        self.assertIn("60 33 11 22", shown("collections", *[f"set {c}" for c in changes], "next"))

    def test_a_large_one_comes_in_pages(self):
        lines = shown("large", "expand million", "expand", "print million[999999]")
        self.assertEqual(
            lines[19:22], ["[19] = 19", "(999980 more; 'expand' goes on.)", "[20] = 20"]
        )
        self.assertEqual(lines[-1], "million[999999] = 999999")


class Language(TestCase):
    def test_tuples_have_their_names_and_records_their_fields(self):
        self.assertEqual(
            shown(
                "tuples", "info args", "info locals", "print pairs[0].Tag + many.I", "whatis nested"
            ),
            [
                'argument = (Key: "k", true)',
                'nested = (Left: 1, Right: (Word: "w", 2.5))',
                "many = (A: 1, B: 2, C: 3, D: 4, E: 5, F: 6, G: 7, H: 8, I: 9)",
                'pairs = List<(int Id, string Tag)> (Count = 1) {(Id: 1, Tag: "x")}',
                'person = Person {Name = "Ann", Age = 30}',
                "size = Size {Width = 2, Height = 3}",
                'anonymous = { Code = 7, Text = "t" }',
                'pairs[0].Tag + many.I = "x9"',
                "type = (int Left, (string Word, double) Right)",
            ],
        )

    def test_local_constants(self):
        self.assertEqual(
            shown("constants", "info locals"),
            [
                "answer = 42",
                'text = "fixed"',
                "nothing = null",
                "price = -1.25",
                "day = Friday",
                "large = 1E+21",
            ],
        )

    def test_statics_of_generic_types_and_of_types_that_have_not_been_used(self):
        expected = [
            "Counter<int>.Total = 1",
            "Counter<string>.Total = 2",
            'Counter<string>.Last = "last"',
            "Counter<long>.Total = 0",
            'Untouched.Greeting = "hello"',
            "Untouched.Rate = 0.25",
        ]
        commands = [f"print {each.split(' = ')[0]}" for each in expected]
        self.assertEqual(shown("constants", *commands), expected)


class Attributes(TestCase):
    def test_displays_and_overrides_of_to_string(self):
        self.assertEqual(
            shown("attributes", "info locals"),
            [
                "book = Emma (8 pages, 0x00000010)",
                "novel = Emma (8 pages, 0x00000010)",
                "broken = <there is no variable named Missing here>",
                "mirror = ...",
                'shelf = Shelf<string> (Count = 2) {"cup", "mug"}',
                "secretive = Secretive "
                "{Shown = 1, Inner = Size {Width = 4, Height = 5}, Exact = 1000}",
                r"named = {a name\u001b[2J}",
                "span = {01:30:00}",
                "failure = FormatException: bad form",
                "action = Func<int, int> {Abs}",
            ],
        )

    def test_a_proxy_stands_in_for_the_members(self):
        self.assertEqual(
            shown("attributes", "expand shelf", "expand shelf,raw"),
            ["Size = 2", '[0] = "cup"', '[1] = "mug"', 'stock = string[2] {"cup", "mug"}'],
        )

    def test_members_are_hidden_flattened_and_worded_as_they_ask(self):
        self.assertEqual(
            shown("attributes", "expand secretive"),
            [
                "Twice = 2",
                "Faulty = <the program threw System.InvalidOperationException: not now>",
                "Shown = 1",
                "Width = 4",
                "Height = 5",
                "Exact = about 1",
                "Static members:",
                "  Ratio = 1.5",
                "  Made = 3",
            ],
        )

    def test_an_endless_to_string_gives_way_to_the_fields(self):
        self.assertEqual(
            shown("slow", "set time-limit 100", "info locals", "print Math.Abs(-after)"),
            ["first = Sluggish {}", "second = Sluggish {}", "after = 1", "Math.Abs(-after) = 1"],
        )


class Setting(TestCase):
    def test_the_program_sees_each_kind_of_change(self):
        changes = [
            "argument = 5",
            "variable number += 4",
            "small += 10",
            'text = "new" + 1',
            "money = 2.50m * 2",
            "maybe = 7",
            "thing = size",
            "day = DayOfWeek.Sunday",
            "size = other",
            "array[^1] = 3",
            "settable.Size = 2",
            'settable.Label = "L"',
            'table["k"] = 1',
            "Secretive.Made = 9",
        ]
        self.assertEqual(
            shown("setting", *[f"set {change}" for change in changes], "continue")[1:3],
            [
                "5 5 4 new1 5.00 7 Size { Width = 1, Height = 1 } Sunday "
                "Size { Width = 8, Height = 9 }",
                "3 20 L 1 9",
            ],
        )

    def test_null_and_boxes(self):
        changes = ["set maybe = 1", "set maybe = null", "set text = null", "set thing = 1.5"]
        self.assertIn("0 1 250  1  1.5 Monday", shown("setting", *changes, "continue")[1])

    def test_hoisted_and_captured_variables(self):
        resumed = debug_at("Lowered.cs", "resumed", "set before = 100", "next", "print before")
        self.assertIn("before = 100\n", resumed.stdout)
        captured = debug_at("Lowered.cs", "lambda", "set factor = 9", "up 2", "info args")
        self.assertIn("factor = 9\n", captured.stdout)
