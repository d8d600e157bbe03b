"""`ilk dap`: variables as a tree, and expressions."""

from dap_client import Refused, TestCase


class Variables(TestCase):
    def test_collections_open_to_their_items_and_a_raw_view(self):
        client = self.stop_at("Display.cs", "collections")
        variables = client.children(client.scope())
        for name, items in {
            "ages": {'["a"]': "1", '["b"]': "2"},
            "queue": {"[0]": '"first"', "[1]": '"second"'},
            "sorted": {"[1]": '"one"', "[2]": '"two"'},
            "words": {"[0]": '"p"', "[1]": "null", "[2]": '"q"'},
        }.items():
            self.assertEqual(variables[name]["indexedVariables"], len(items))
            self.assertEqual(client.values(variables[name]), {**items, "Raw View": ""})
        raw = client.children(variables["list"], filter="named")["Raw View"]
        self.assertEqual(client.values(raw)["_size"], "3")

    def test_each_path_evaluates_to_its_value(self):
        for source, mark in [
            ("Display.cs", "collections"),
            ("Display.cs", "tuples"),
            ("Values.cs", "objects"),
            ("Members.cs", "objects"),
        ]:
            client = self.stop_at(source, mark)
            level, checked = [client.scope()], 0
            for _ in range(3):
                level = [
                    child
                    for parent in level
                    if parent["variablesReference"]
                    for child in client.children(
                        parent, count=3 if "indexedVariables" in parent else 0
                    ).values()
                    if "evaluateName" in child
                ]
                for child in level:
                    self.assertEqual(
                        client.evaluate(child["evaluateName"])["result"], child["value"]
                    )
                    checked += 1
            self.assertGreater(checked, 20)

    def test_pages(self):
        client = self.stop_at("Display.cs", "large")
        million = client.children(client.scope())["million"]
        page = client.values(million, filter="indexed", start=999998, count=100)
        self.assertEqual(page, {"[999998]": "999998", "[999999]": "999999"})
        unpaged = client.children(million)
        self.assertEqual(list(unpaged)[999:], ["[999]", "[More]", "Raw View"])
        self.assertEqual(list(client.values(unpaged["[More]"]))[:1], ["[1000]"])

    def test_types_statics_and_hexadecimal(self):
        client = self.stop_at("Values.cs", "objects")
        dog = client.children(client.scope())["dog"]
        statics = client.children(dog)["Static members"]
        self.assertEqual(dog["type"], "Animal {Dog}")
        self.assertEqual(client.values(statics, format={"hex": True}), {"Count": "0x0000000b"})

    def test_references_outlast_calls(self):
        client = self.stop_at("Display.cs", "attributes")
        secretive = client.children(client.scope())["secretive"]
        client.evaluate("GC.Collect()")
        self.assertEqual(client.values(secretive)["Twice"], "2")

    def test_they_can_be_set(self):
        client = self.stop_at("Display.cs", "setting")
        scope = client.scope()
        variables = client.children(scope)
        for parent, name, value, shown in [
            (scope, "number", "number + 4", "5"),
            (scope, "argument", "0xfffffffe", "-2"),
            (scope, "argument", "0", "0"),
            (scope, "money", "-1.0000000000000000000010", "-1.0000000000000000000010"),
            (scope, "money", "1", "1"),
            (scope, "targets", "32768", "32768"),
            (scope, "targets", "Class | Method", "Class | Method"),
            (scope, "ratio", "-Infinity", "-Infinity"),
            (scope, "ratio", "1.5", "1.5"),
            (scope, "bounds", "(Low: 3, High: (Friday, 0.1))", "(Low: 3, High: (Friday, 0.1))"),
            (scope, "text", '"new"', '"new"'),
            (variables["array"], "[1]", "3", "3"),
            (variables["settable"], "Size", "2", "20"),
            (variables["size"], "Width", "6", "6"),
        ]:
            number = parent["variablesReference"]
            answer = client.request(
                "setVariable", variablesReference=number, name=name, value=value
            )
            self.assertEqual(answer["value"], shown)
        self.assertEqual(
            client.request("setExpression", expression='table["k"]', value="1")["value"], "1"
        )
        with self.assertRaisesRegex(Refused, "cannot convert string to int"):
            client.request(
                "setVariable",
                variablesReference=scope["variablesReference"],
                name="number",
                value='""',
            )
        self.assertRaisesRegex(Refused, "double to float", client.evaluate, "ratio = 2.5")
        client.finish()
        self.assert_says(client.output("stdout"), "0 5 250 new 1", "Width = 6", "3 20  1 3\n")
        self.assertIn("Class, Method 1.5 (3, (Friday, 0.1))\n", client.output("stdout"))


class Expressions(TestCase):
    def test_in_any_frame_with_children(self):
        client = self.stop_at("Values.cs", "fetch")
        self.assertEqual(
            client.evaluate("distance + Home.X"),
            {"result": "31", "type": "int", "variablesReference": 0},
        )
        home = client.children(client.evaluate("(Dog)dog", frame=1))["Home"]
        self.assertEqual(home["evaluateName"], "((Dog)dog).Home")

    def test_a_hover_changes_nothing_and_a_copy_is_whole(self):
        client = self.stop_at("Values.cs", "strings")
        self.assertRaisesRegex(
            Refused, "would change", client.evaluate, "empty = plain", context="hover"
        )
        self.assertEqual(
            client.evaluate("endless", context="clipboard")["result"], f'"{"a" * 100000}"'
        )
        self.assertEqual(client.values()["hostile"], r'"\u001b[2J\t\"\\\0\u009b\ud800"')

    def test_completions(self):
        client = self.stop_at("Values.cs", "fetch")
        for text, expected in [
            ("1 + dist", ["distance"]),
            ("Friend.Ho", ["Home"]),
            ("Dog.Co", ["Count"]),
        ]:
            targets = client.request("completions", text=text + " + 1", column=len(text) + 1)[
                "targets"
            ]
            self.assertEqual([target["label"] for target in targets], expected)

    def test_an_evaluation_is_cancelled_or_runs_out_of_time(self):
        client = self.stop_at("Expressions.cs", "ready", timeLimit=600000)
        endless = client.send(
            "evaluate", expression='Console.Error.WriteAsync("!").IsCompleted ? Spin() : 0'
        )
        client.take(type="event", event="output", body={"category": "stderr", "output": "!"})
        client.request("cancel", requestId=endless)
        self.assertRaisesRegex(Refused, "^cancelled$", client.response, endless)
        self.assertEqual(client.evaluate("Take(1)")["result"], '"int"')
        client = self.stop_at("Expressions.cs", "ready", timeLimit=100)
        self.assertRaisesRegex(Refused, "ran out of time", client.evaluate, "Spin()")

    def test_a_program_that_exits_in_one(self):
        client = self.stop_at("Expressions.cs", "ready")
        self.assertRaisesRegex(Refused, "ended during the evaluation", client.evaluate, "Leave()")
        self.assertEqual(client.exit_code(), 7)
