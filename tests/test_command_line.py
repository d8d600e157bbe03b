"""Help, the version, and calls that are wrong."""

import re

from support import TestCase, ilk


class CommandLine(TestCase):
    def test_every_command_has_help(self):
        commands = re.findall(r"^  ([a-z]+)  ", ilk("--help").stdout, re.M)
        expected = "dis asm check find diff patch edit debug trace dap ngen inline"
        self.assertEqual(commands, expected.split())
        for command in commands:
            self.assertRegex(ilk(command, "--help").stdout, rf"^Usage: ilk {command}\s")

    def test_version(self):
        self.assertRegex(ilk("--version").stdout, r"\Ailk \d+\.\d+\.\d+\n\Z")

    def test_wrong_calls(self):
        cases = {
            (): "expected a command",
            ("disassemble",): "unknown command 'disassemble'",
            ("ngen",): "ilk ngen: expected a command",
            ("ngen", "update"): "ilk ngen: unknown command 'update'",
            ("dis",): "expected one assembly, but got 0",
            ("dis", "a.dll", "b.dll"): "expected one assembly, but got 2",
            ("dis", "--lines", "a.dll"): "unknown option --lines",
            ("dis", "-q", "a.dll"): "unknown option -q",
            ("asm", "a.il", "-o"): "-o needs a value",
            ("asm", "--debug=full", "a.il"): "--debug takes impl or opt, not 'full'",
        }
        for arguments, message in cases.items():
            with self.subTest(message):
                result = ilk(*arguments, status=2)
                self.assertIn(message, result.stderr)
                self.assertIn("--help", result.stderr)
                self.assertEqual(result.stdout, "")
