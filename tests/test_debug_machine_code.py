"""`disassemble /n` and `/m`."""

import re

import debugging
from debugging import at, debug, debug_at, program

INSTRUCTION = re.compile(r"^(=>|  ) +0x([0-9a-f]+) <\+(\d+)>: +(.*)", re.M)


def instructions(result):
    return [match[4] for match in INSTRUCTION.finditer(result.stdout)]


def current_instructions(result):
    return [match[4] for match in INSTRUCTION.finditer(result.stdout) if match[1] == "=>"]


class MachineCode(debugging.TestCase):
    def test_it_is_the_whole_method_without_the_breakpoint(self):
        result = debug_at("Basic.cs", "product", "disassemble /n")
        code = instructions(result)
        self.assertEqual(("push rbp", "ret"), (code[0], code[-1]))
        self.assertTrue(any(text.startswith("imul eax, ") for text in code), code)
        self.assertNotIn("int3", code)
        self.assertEqual(1, len(current_instructions(result)))
        self.assertNotIn("IL_", result.stdout)

    def test_addresses_offsets_and_branch_targets_agree(self):
        result = debug_at("Basic.cs", "loop", "disassemble /n")
        lines = INSTRUCTION.findall(result.stdout)
        self.assertEqual(1, len({int(line[1], 16) - int(line[2]) for line in lines}))
        targets = set(re.findall(r"j\w+ <\+(\d+)>", result.stdout))
        self.assertTrue(targets)
        self.assertLessEqual(targets, {line[2] for line in lines})

    def test_it_follows_the_source_and_il_that_it_comes_from(self):
        listing = debug_at("Basic.cs", "sum", "disassemble /m").stdout.split("Program.Mix:")[1]
        self.assert_says(
            listing, "(prolog)", "push rbp", "@product", "mul", "imul eax",
            "@sum", "=> IL_0005:  ldloc.0", "=>     0x", "add eax", "@return", "ret",
        )

    def test_a_caller_is_at_its_call(self):
        (current,) = current_instructions(debug_at("Basic.cs", "sum", "up", "disassemble /n"))
        self.assertRegex(current, r"^call ")

    def test_a_named_method_needs_only_to_be_compiled(self):
        commands = "disassemble /n Mix", "disassemble /m Factorial"
        result = debug_at("Basic.cs", "write", *commands, status=1)
        self.assertTrue(any(text.startswith("imul") for text in instructions(result)))
        self.assertEqual([], current_instructions(result))
        self.assertIn("no machine code yet", result.stderr)

    def test_rewritten_code_is_called_so(self):
        commands = ["disassemble /n", "finish", "disassemble /m Mix"]
        commands += [f"until {at('Basic.cs', 'exit')}", "disassemble /n Factorial"]
        for exact, count in ("auto", 2), ("off", 0):
            result = debug_at("Basic.cs", "sum", *commands, flags=[f"--exact={exact}"])
            self.assertEqual(count, result.stdout.count("This is the rewritten code"), exact)

    def test_precompiled_code_has_it_too(self):
        result = debug_at("Basic.cs", "after-loop", "disassemble /m Console.get_Out")
        self.assert_says(result.stdout, "Console.get_Out:", "(prolog)", "IL_0000:", "ret")

    def test_mistakes_are_explained(self):
        path = debugging.SOURCES / at("Basic.cs", "sum")
        commands = "disassemble /n", "disassemble /x", f"disassemble {path}"
        result = debug(program("Basic.cs"), *commands, status=1)
        self.assert_says(result.stderr, "not being run", "expected /n or /m, not '/x'")
        self.assertIn("IL_0003:  mul", result.stdout)
