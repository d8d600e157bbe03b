"""A program and its round trip are debugged alike."""

from debugging import TestCase, at, copy_of, debug, program, without_threads
from support import from_text_alone

LOOK = ["backtrace 1", "info args", "info locals", "info returned"]


class Alike(TestCase):
    def compare(self, source, commands, least_stops):
        original = program(source)
        rebuilt = copy_of(original, self.folder)
        from_text_alone(original, self.folder)
        self.assertNotEqual(original.read_bytes(), rebuilt.read_bytes())
        # Which thread of a pool runs a continuation is not up to the program.
        before, after = [
            without_threads(debug(each, *commands))
            for each in (original, rebuilt)
        ]
        self.assertEqual(before, after)
        self.assertGreaterEqual(before.count("#0 "), least_stops)

    def test_steps_and_exceptions(self):
        commands = [f"tbreak {at('Flow.cs', 'first')}", "run", *["step", *LOOK] * 8]
        commands += [f"until {at('Flow.cs', 'loop')}", *["step", *LOOK] * 30, "catch throw"]
        self.compare("Flow.cs", commands + ["continue", *LOOK] * 3, 41)

    def test_values(self):
        marks = ["collections", "tuples", "constants", "attributes"]
        commands = [f"break {at('Display.cs', mark)}" for mark in marks] + ["run", *LOOK]
        self.compare(
            "Display.cs",
            commands + ["continue", *LOOK, "print Enumerable.Range(1, 4).Sum()"] * 3,
            4,
        )

    def test_visual_basic(self):
        self.compare("Richer.vb", ["start", *["step", *LOOK] * 17], 17)

    def test_fsharp(self):
        self.compare("Richer.fs", ["start", *["step", *LOOK] * 12], 12)
