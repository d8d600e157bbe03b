"""Async methods in backtraces and steps, pending tasks, locks, and frozen threads."""

import re

from dap_client import Client
from debugging import TestCase, at, debug, frames, line, program, shown_marks, variables


def place(mark):
    return at("Tasks.cs", mark)


def assembly(optimize=False):
    return program("Tasks.cs", optimize=optimize)


def tasks(part, *commands, optimize=False, **options):
    return debug(assembly(optimize=optimize), *commands, arguments=[part], **options)


def client_at(test, part, mark):
    client = Client(test)
    client.set_breakpoints("Tasks.cs", mark)
    client.launch(assembly(), args=[part])
    client.thread = client.event("stopped")["threadId"]
    return client


def console(client, command):
    return client.request("evaluate", expression=command, context="repl")["result"]


CHAIN = [
    ("Leaf", "leaf"), ("ByValue", "by-value"), ("Pooled", "pooled"), ("Items", "items"),
    ("Consume", "consume"), ("Chain", "chain"), ("Main", "main"),
]


class Backtraces(TestCase):
    def test_it_goes_on_through_the_methods_that_await(self):
        for optimize in [False, True]:
            with self.subTest(optimize=optimize):
                result = tasks("chain", f"break {place('leaf')}", "run", "bt", optimize=optimize)
                found = [re.search(r"Tasks\.(\w+).* at (\S+)", f).groups() for f in frames(result)]
                self.assertEqual(found, [(name, place(mark)) for name, mark in CHAIN])
                self.assertRegex(
                    result.stdout,
                    r"\n    \[#1 to #\d+: \d+ frames in System.Private.CoreLib\]\n"
                    r"    \[Awaited by\]\n#\d+ +Tasks.ByValue\(label = 7\) at \S+ \[awaiting\]\n",
                )

    def test_folded_frames_keep_their_numbers(self):
        result = tasks("chain", f"break {place('leaf')}", "run", "bt", "print 0", "bt -all")
        folded, whole = [re.findall(r"(?m)^#\d.*", part) for part in result.stdout.split("0 = 0")]
        self.assertEqual([int(f.split()[0][1:]) for f in whole], list(range(len(whole))))
        self.assertLess(set(folded), set(whole))

    def test_an_awaiting_frame_has_variables_and_can_be_finished(self):
        result = tasks(
            "chain", f"break {place('leaf')}", "run", "up", "print kept.ToUpper()", "whatis label",
            "info stack", "info registers", "down", "up 2", "finish", status=1,
        )
        self.assertEqual(variables(result), ["type = long"])
        self.assertIn('kept.ToUpper() = "KEPT 7"', result.stdout)
        self.assertIn("suspended at an await", result.stderr)
        self.assertEqual(shown_marks(result), ["leaf", "by-value", "leaf", "pooled", "items"])

    def test_a_delegate_of_task_run_is_awaited_too(self):
        result = tasks("combine", f"break {place('plain')}", "run", "bt")
        self.assert_says("\n".join(frames(result)), "Plain", place("delegate"), place("main"))

    def test_an_editor_gets_the_same_frames(self):
        client = client_at(self, "chain", "leaf")
        rows = client.request("stackTrace", threadId=client.thread)["stackFrames"]
        shown = [row for row in rows if "source" in row]
        self.assertEqual([row["line"] for row in shown], [line("Tasks.cs", m) for _, m in CHAIN])
        self.assertEqual(rows[rows.index(shown[1]) - 1]["name"], "[Awaited by]")
        self.assertIn("ByValue<long>(long label)", shown[1]["name"])
        answer = client.request("evaluate", expression="kept", frameId=shown[1]["id"])
        self.assertEqual(answer["result"], '"kept 7"')


class Steps(TestCase):
    def test_a_step_out_follows_each_combinator(self):
        for optimize in [False, True]:
            with self.subTest(optimize=optimize):
                result = tasks(
                    "combine", f"break {place('leaf')}", f"break {place('plain')}", "run",
                    *["finish", "continue"] * 5, "finish", optimize=optimize,
                )
                marks = shown_marks(result)[1::2]
                self.assertEqual(marks, ["all", "run", "wait", "any", "late", "delegate"])
                self.assertNotIn("after", result.stdout)
                self.assertEqual(result.stdout.count("Tasks.Leaf returned 1"), 5)

    def test_a_step_off_the_end_of_a_delegate_goes_to_the_awaiter(self):
        result = tasks("combine", f"break {place('plain')}", "run", "next 2")
        self.assertEqual(shown_marks(result), ["plain", "plain-end", "delegate"])

    def test_a_step_over_a_yield_goes_to_the_consumer(self):
        result = tasks("chain", f"break {place('first-item')}", "run", "next 2")
        self.assertEqual(shown_marks(result), ["first-item", "consume", "item"])


class Exceptions(TestCase):
    def test_only_an_exception_that_goes_to_other_code_stops(self):
        result = tasks("throw", "catch unhandled", "run", "continue", "continue")
        messages = re.findall(r"in your code: System.FormatException: (.*)", result.stdout)
        self.assertEqual(messages, ["relayed", "reflected"])
        self.assertIn("Program exited with code 0", result.stdout)


class Hangs(TestCase):
    def check_tasks(self, text):
        numbers = dict(reversed(pair) for pair in re.findall(r"(?m)^(\d+) +Tasks\.(\w+)", text))
        self.assertEqual(set(numbers), {"Main", "Hang", "Outer", "Both", "Forever", "Gated"})
        inner = ", ".join(sorted([numbers["Forever"], numbers["Gated"]]))
        for wanted in [
            f"Forever(wait = -1) at {place('forever')}, waiting for Task.Delay\n",
            f"at {place('gated')}, waiting for SemaphoreSlim.WaitAsync\n",
            f"Both() at {place('both')}, waiting for Task.WhenAll ({inner})\n",
            f"Outer() at {place('outer')}, waiting for Tasks.Both ({numbers['Both']})\n",
            "Hang(), running\n",
        ]:
            self.assertIn(wanted, text + "\n")

    def check_locks(self, text):
        for owner, waiter in ["AB", "BA"]:
            self.assertRegex(
                text, rf'held by thread \d+ "{owner}" in .*\n    wanted by thread \d+ "{waiter}" in'
            )
        self.assertRegex(text, rf"Thread\[2\] at 0x\w+\n    held by .* at {place('hung')}")
        self.assertEqual(
            len(re.findall(
                r"Deadlock: thread (\d+) waits for lock \d+, held by thread \d+, "
                r"which waits for lock \d+, held by thread \1\.", text,
            )), 1, text,
        )

    def test_at_the_prompt(self):
        for optimize in [False, True]:
            with self.subTest(optimize=optimize):
                result = tasks(
                    "hang", f"break {place('hung')}", "run", "info tasks", "info locks",
                    optimize=optimize,
                )
                self.check_tasks(result.stdout)
                self.check_locks(result.stdout)

    def test_in_an_editor(self):
        client = client_at(self, "hang", "hung")
        self.check_tasks(console(client, "info tasks"))
        self.check_locks(console(client, "info locks"))


class Freezing(TestCase):
    def test_a_frozen_thread_stands_still_through_calls_until_it_is_thawed(self):
        result = tasks(
            "tick", f"break {place('ticking')}", "run", "freeze others", "info threads",
            "print string.Concat(1, 2)", "continue", "thaw all", "continue", "freeze", "next",
            status=1,
        )
        self.assertRegex(result.stdout, r'"Ticker", frozen, in')
        self.assert_says(result.stdout, "stood still", "No thread is frozen.", "ticked")
        self.assertIn("the thread is frozen", result.stderr)

    def test_in_an_editor(self):
        client = client_at(self, "tick", "ticking")
        (ticker,) = [t for t in client.request("threads")["threads"] if t["name"] == "Ticker"]
        self.assertIn("Frozen threads:", console(client, f"freeze {ticker['id']}"))
        self.assertIn("Ticker (frozen)", [t["name"] for t in client.request("threads")["threads"]])
        client.set_breakpoints("Tasks.cs")
        client.request("continue", threadId=client.thread)
        client.event("terminated")
        self.assertEqual(client.output("stdout"), "stood still\n" * 3)
