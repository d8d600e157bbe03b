"""Has the C# compiler and the runtime judge the debugger's expressions."""

import re

from debugging import SOURCES, TestCase, at
from support import compile_program, dotnet, ilk


def split(table):
    return [case.strip() for row in table.strip().splitlines() for case in row.split(" | ")]


class JudgedByTheCompiler(TestCase):
    """A subclass names its program in SOURCE. CASE is the statement that prints one value there."""

    maxDiff = None

    def compare(self, cases):
        """Each case is a pair: what the debugger is given, and what the compiler is."""
        code = "\n".join(self.CASE.format(compiled) for _, compiled in cases)
        source = self.folder / self.SOURCE
        template = (SOURCES / source.name).read_text(encoding="utf-8")
        source.write_text(template.replace("/* CASES */", code), encoding="utf-8")
        assembly = compile_program(source.with_suffix(".dll"), source)
        expected = re.findall(r"^= (.*)", dotnet(assembly).stdout.split("ready\n")[1], re.M)
        commands = [f"break {at(source.name, 'ready')}", "run"]
        commands += [f"print Show({given}),nq" for given, _ in cases]
        result = ilk("debug", assembly, input="\n".join(commands), merge=True)
        answers = result.stdout.split("(ilk) ")[3:-1]
        found = [
            "error"
            if answer.startswith("ilk: error")
            else answer.rstrip("\n").removeprefix(f"Show({given}) = ")
            for (given, _), answer in zip(cases, answers)
        ]
        self.assertEqual((len(answers), len(expected)), (len(cases), len(cases)))
        wrong = [each for each in zip(cases, expected, answers, found) if each[1] != each[3]]
        report = [f"{case[0]}  is  {right}  not  {answer}" for case, right, answer, _ in wrong]
        self.assertTrue(not wrong, "\n" + "".join(report))
