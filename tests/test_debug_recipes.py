"""Debugging a program after it went through text: against its C#, and against the text itself."""

import re

from debugging import (
    TestCase, at, copy_of, debug, frames, line, program, shown_lines, shown_marks, variables,
    without_threads,
)
from support import dotnet, ilk


class Recipe(TestCase):
    dis_flags, asm_flags = [], []

    def program(self, source):
        return program(source)

    def disassemble(self, source):
        self.assembly = copy_of(self.program(source), self.folder)
        self.il = self.assembly.with_suffix(".il")
        ilk("dis", *self.dis_flags, self.assembly, "-o", self.il)
        self.assembly.unlink()
        self.assembly.with_suffix(".pdb").unlink()
        return self.il.read_text()

    def assemble(self, text):
        self.il.write_text(text)
        ilk("asm", *self.asm_flags, self.il, "-o", self.assembly)
        return self.assembly

    def round_trip(self, source):
        return self.assemble(self.disassemble(source))

    def method(self, text, name, owner="Program"):
        """The whole text of a method."""
        end = text.index("\n", text.index(f"// end of method {owner}::{name}")) + 1
        return text[text.rindex("\n", 0, text.rindex(".method ", 0, end)) + 1:end]

    def without(self, text, pattern, replacement=""):
        edited, count = re.subn(pattern, replacement, text, flags=re.S)
        self.assertEqual(count, 1, pattern)
        return edited

    def delete_instructions(self, text):
        """`sum = product + a` becomes `sum = product`."""
        mix = self.method(text, "Mix")
        return text.replace(mix, self.without(mix, r" *IL_0006:[^\n]*\n *IL_0007: +add\n"))

    def delete_method(self, text):
        """Mix, the first, goes; so the others get new tokens. Main multiplies by itself."""
        text = text.replace(self.method(text, "Mix"), "")
        return self.without(text, r"call +int32 Program::Mix\([^)]*\)", "mul")

    def copy_method(self, text):
        """Main calls Blend, a copy of Mix that stands before it."""
        mix = self.method(text, "Mix")
        text = text.replace(mix, mix.replace("Mix", "Blend") + mix)
        return self.without(text, r"Program::Mix\(", "Program::Blend(")


class AgainstTheSource(Recipe):
    def test_stop_backtrace_locals_step_and_exit_code(self):
        result = debug(
            self.round_trip("Basic.cs"), f"break {at('Basic.cs', 'sum')}", "run", "backtrace",
            "info locals", "step", "print sum", "finish", "next", "continue",
        )
        self.assertEqual(
            frames(result),
            [
                f"#0  Program.Mix(a = 6, b = 7) at {at('Basic.cs', 'sum')}",
                f"#1  Program.Main(args = string[0]) at {at('Basic.cs', 'call')}",
            ],
        )
        self.assertEqual(variables(result), ["product = 42", "sum = 0", "sum = 48"])
        self.assertEqual(shown_marks(result), ["sum", "return", "call", "write"])
        self.assertIn("done 59 []\nProgram exited with code 3.\n", result.stdout)

    def test_closures_and_state_machines_debug_as_before(self):
        marks = ["async-open", "resumed", "yield", "lambda", "captured", "local-function"]
        commands = [f"break {at('Lowered.cs', mark)}" for mark in marks] + ["run"]
        commands += ["info args", "info locals", "continue"] * 6 + ["info locals", "step 9"]
        before = debug(program("Lowered.cs"), *commands)
        self.assertLessEqual(set(marks), set(shown_marks(before)))
        after = debug(self.round_trip("Lowered.cs"), *commands)
        self.assertEqual(without_threads(after), without_threads(before))

    def test_an_exception_names_the_source_line_without_a_debugger(self):
        result = dotnet(self.round_trip("Behaviour.cs"), "throw", status=None)
        self.assertIn(f"Behaviour.cs:line {line('Behaviour.cs', 'throw')}\n", result.stderr)

    def test_deleting_instructions(self):
        assembly = self.assemble(self.delete_instructions(self.disassemble("Basic.cs")))
        result = debug(assembly, f"break {at('Basic.cs', 'sum')}", "run", "next", "p sum", "c")
        self.assertEqual(shown_marks(result), ["sum", "return"])
        self.assert_says(result.stdout, "sum = 42", "total 42", "exited with code 3")

    def test_deleting_a_method(self):
        assembly = self.assemble(self.delete_method(self.disassemble("Basic.cs")))
        result = debug(
            assembly, f"break {at('Basic.cs', 'base-case')}", "run", "frame 3", "p total", "c"
        )
        self.assertEqual(shown_marks(result), ["base-case", "after-loop"])
        self.assert_says(result.stdout, "total = 47", "exited with code 3")

    def test_copying_a_method_under_a_new_name(self):
        assembly = self.assemble(self.copy_method(self.disassemble("Basic.cs")))
        place = at("Basic.cs", "sum")
        result = debug(assembly, f"break {place}", "run", "info locals", "next", "finish", "c")
        self.assertEqual(shown_marks(result), ["sum", "return", "call"])
        self.assert_says(
            result.stdout, "(2 places)", f"Program.Blend(a = 6, b = 7) at {place}", "product = 42",
            "exited with code 3",
        )

    def test_copying_a_state_machine_s_method_keeps_the_stop_in_the_original(self):
        text = self.disassemble("Lowered.cs")
        move_next = self.method(text, "MoveNext", owner=re.search(r"'<AddLater>d__\d+'", text)[0])
        copy = self.without(move_next, r" *\.override[^\n]*\n").replace("MoveNext", "Copy")
        assembly = self.assemble(text.replace(move_next, move_next + copy))
        self.assertEqual(shown_marks(debug(assembly, "break AddLater", "run")), ["async-open"])

    def test_a_quoted_name_may_hold_spaces(self):
        text = self.disassemble("Basic.cs").replace("Mix(", "'mix (twice)'(")
        result = debug(self.assemble(text), "break Program.'mix (twice)'", "run")
        self.assertIn("Breakpoint 1, Program.mix (twice)(a = 6, b = 7)", result.stdout)

    def test_stepping_in_an_added_method_that_has_no_lines(self):
        text = self.disassemble("Basic.cs")
        mix = self.method(text, "Mix")
        added = """.method static int32 Blend(int32 a, int32 b) {
            ldarg.0  starg.s b  ldc.i4.1  starg.s a  ldarg.0  ldarg.1  add  ret
        }
        """
        text = self.without(text.replace(mix, added + mix), r"Program::Mix\(", "Program::Blend(")
        result = debug(self.assemble(text), "break Blend", "run", "next", "step", "next 6")
        self.assert_says(result.stdout, "IL_0000:", "IL_0001:", "IL_0006:", "Program.Main(")


class AgainstTheText(Recipe):
    dis_flags, asm_flags = ["--no-lines"], ["--debug"]

    def line_in(self, name, instruction):
        """The number of the line in a method that holds an instruction."""
        text = self.il.read_text()
        method = self.method(text, name)
        (match,) = re.finditer(instruction, method)
        return text.count("\n", 0, text.index(method) + match.start()) + 1

    def test_stop_backtrace_locals_step_and_exit_code(self):
        assembly = self.round_trip("Basic.cs")
        here, call = self.line_in("Mix", "IL_0005:"), self.line_in("Main", "Program::Mix")
        result = debug(
            assembly, f"break Basic.il:{here}", "run", "backtrace", "info locals", "step", "finish",
            "next", "continue",
        )
        self.assertEqual(
            frames(result),
            [
                f"#0  Program.Mix(a = 6, b = 7) at Basic.il:{here}",
                f"#1  Program.Main(args = string[0]) at Basic.il:{call}",
            ],
        )
        self.assertEqual([each.split(" = ")[1] for each in variables(result)], ["42", "0", "0"])
        self.assertEqual(
            shown_lines(result),
            [here, here + 1, call + 1, call + 2],
        )
        self.assertRegex(result.stdout, rf"\n{here}\t +IL_0005:  ldloc.0\n")
        self.assertIn("done 59 []\nProgram exited with code 3.\n", result.stdout)

    def test_a_line_that_the_jit_does_not_map_moves_and_says_so(self):
        assembly = self.round_trip("Basic.cs")
        wanted, mapped = self.line_in("Mix", "mul"), self.line_in("Mix", "IL_0001:")
        result = debug(assembly, f"break Basic.il:{wanted}", "run", flags=["--exact=off"])
        self.assertIn(f"Breakpoint 1 moved to Basic.il:{mapped} ", result.stdout)
        self.assertEqual(shown_lines(result), [mapped])

    def test_an_exception_names_the_text_without_a_debugger(self):
        result = dotnet(self.round_trip("Behaviour.cs"), "throw", status=None)
        self.assertIn(f"Behaviour.il:line {self.line_in('Fail', 'IL_0007:')}\n", result.stderr)

    def test_edits_stop_on_the_lines_of_the_edited_text(self):
        original = self.disassemble("Basic.cs")
        for edit, name, instruction, output in [
            (self.delete_instructions, "Mix", "IL_0009:", "total 42"),
            (self.delete_method, "Factorial", "IL_0001:", "total 42"),
            (self.copy_method, "Blend", "IL_0005:", "total 48"),
        ]:
            with self.subTest(edit.__name__):
                assembly = self.assemble(edit(original))
                here = self.line_in(name, instruction)
                result = debug(assembly, f"break Basic.il:{here}", "run", "delete", "continue")
                self.assertRegex(result.stdout, rf"1, Program.{name}\(.*\) at Basic.il:{here}\n")
                self.assert_says(result.stdout, output, "exited with code 3")

    def test_text_written_by_hand(self):
        self.il, self.assembly = self.folder / "Hello.il", self.folder / "Hello.dll"
        self.assemble(
            ".assembly extern System.Runtime {}\n"
            ".assembly Hello {}\n"
            ".method static int32 main() {\n"
            "  .entrypoint\n"
            "  .locals init (int32 answer)\n"
            "  ldc.i4.s 42\n"
            "  stloc answer\n"
            "  ldloc answer\n"
            "  ret\n"
            "}\n"
        )
        result = debug(self.assembly, "break main", "run", "next 2", "print answer", "continue")
        self.assertEqual(shown_lines(result), [6, 7, 8])
        self.assert_says(result.stdout, "main() at Hello.il:6", "answer = 42", "code 42")
