"""With no debugger, the runtime's own stack trace names the right lines under both recipes."""

import re
import signal
from pathlib import Path

from compiled_programs import SOURCES
from support import TestCase, compile_program, dotnet, line_of, round_trip

SOURCE = SOURCES / "Crash.cs"
FRAME = re.compile(r"^ +at Crash\..* in (.+):line (\d+)$", re.MULTILINE)
INSTRUCTION = r"^ *IL_[0-9a-f]+: +"
LOAD = re.compile(INSTRUCTION + "ld")


def shift_code(text):
    """Moves every instruction, so that a PDB with the old offsets would name other lines."""
    return re.sub(r"(?m)^ *IL_0000:.*\n", lambda first: first[0] + "nop\n" * 40, text)


class StackTraces(TestCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.originals = {
            pdb: compile_program(cls.shared / pdb / "Crash.dll", SOURCE, pdb=pdb)
            for pdb in ("portable", "embedded")
        }

    def frames(self, assembly):
        """The file and line of each of the program's own frames, innermost first."""
        trace = dotnet(assembly, status=None, cwd=self.folder)
        self.assertEqual(trace.returncode, -signal.SIGABRT, trace.stderr)
        self.assertIn("DivideByZeroException", trace.stderr)
        return [(Path(file), int(line)) for file, line in FRAME.findall(trace.stderr)]

    def assert_source_lines(self, assembly):
        marks = ("and the lambda", "frame of Shares", "frames of Total", "frame of Main")
        self.assertEqual(self.frames(assembly), [(SOURCE, line_of(SOURCE, m)) for m in marks])

    def test_kept_lines_name_the_source(self):
        for pdb, original in self.originals.items():
            with self.subTest(pdb):
                self.assert_source_lines(round_trip(original, self.folder / pdb))

    def test_kept_lines_follow_their_instructions(self):
        original = self.originals["portable"]
        edited = round_trip(original, self.folder, edit=shift_code)
        self.assertIn("nop\n" * 40, edited.with_suffix(".il").read_text("utf-8"))
        self.assert_source_lines(edited)

    def test_without_lines_the_text_is_named(self):
        original = self.originals["portable"]
        rebuilt = round_trip(original, self.folder, ["--no-lines"], ["--debug"])
        text = rebuilt.with_suffix(".il")
        frames = self.frames(rebuilt)
        self.assertEqual([file for file, _ in frames], [text] * 4)
        lines = text.read_text("utf-8").splitlines()
        for (_, line), culprit in zip(frames, (" div", "::Invoke(", "::MoveNext(", "::GetResult(")):
            # The JIT maps the start of a statement, where the culprit's operands are loaded.
            self.assertRegex(lines[line - 1], INSTRUCTION)
            self.assertIn(culprit, next(each for each in lines[line - 1:] if not LOAD.match(each)))
