"""Registers and machine code on Arm64, in the JIT's code and in precompiled code."""

import re

from debugging import debug_at
from kinds import TestCase, built, installed, stop_at
from test_debug_machine import registers
from test_debug_machine_code import INSTRUCTION, current_instructions, instructions


class Arm64(TestCase):
    def test_registers_hold_the_argument_and_a_caller_has_fewer(self):
        commands = [stop_at("leaf"), "run", "info registers", "print $sp + 8", "up"]
        result = self.debug(installed(), *commands)
        inner = registers(result)
        self.assertEqual((inner["x0"], len(inner)), (45, 66))
        self.assertIn(f"$sp + 8 = {inner['sp'] + 8}", result.stdout)
        expected = r"(?s)\npc +\w+ +Kinds\.Leaf.*Kinds.Work.*precompiled, optimised"
        self.assertRegex(result.stdout, expected)
        outer = registers(self.debug(installed(), stop_at("leaf"), "run", "up", "info registers"))
        self.assertEqual(set(outer), {*(f"x{n}" for n in range(19, 29)), "fp", "sp", "pc"})

    def test_the_listing_is_the_whole_method_and_its_branches_name_offsets(self):
        result = debug_at("Basic.cs", "loop", "disassemble /n")
        code = instructions(result)
        self.assertEqual((code[0][:14], code[-1]), ("stp x29, x30, ", "ret"))
        self.assertFalse([text for text in code if text.startswith(("brk", ".inst"))])
        targets = set(re.findall(r"\w <\+(\d+)>$|, <\+(\d+)>$", "\n".join(code), re.M))
        offsets = {match[3] for match in INSTRUCTION.finditer(result.stdout)}
        self.assertTrue(targets)
        self.assertLessEqual({first or second for first, second in targets}, offsets)

    def test_calls_are_named(self):
        for app in built(optimize=False), installed():
            listing = self.debug(app, stop_at("total"), "run", "disassemble /n").stdout
            self.assertRegex(listing, r"; Kinds.Leaf\n(.*\n){1,3}.*blr ")

    def test_a_step_and_a_breakpoint_go_by_machine_instructions(self):
        commands = [stop_at("total"), "run", "nextn", "nextn", "break *$pc", "delete 1", "continue"]
        result = self.debug(installed(), *commands)
        first, second, hit = [int(match[2], 16) for match in INSTRUCTION.finditer(result.stdout)]
        self.assertEqual((second - first, hit), (4, second))
        self.assertEqual(len(current_instructions(result)), 3)
