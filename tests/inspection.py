"""A second opinion on an assembly, from System.Reflection.Metadata, and a small one to work on."""

import functools
import json
import shutil

from compiled_programs import scratch
from support import PROGRAMS, TestCase, compile_program, dotnet, ilk

IL = PROGRAMS / "il"
SMALL = PROGRAMS / "inspect" / "Small.cs"
SMALL_OUTPUT = "result 48\n"


@functools.cache
def inspector():
    source = PROGRAMS / "inspect" / "Inspect.cs"
    return compile_program(scratch() / "inspect" / "Inspect.dll", source)


def inspect(assembly):
    return json.loads(dotnet(inspector(), "show", assembly).stdout)


def named(members, name):
    (found,) = [member for member in members if member["name"] == name]
    return found


@functools.cache
def small_program():
    return compile_program(scratch() / "small" / "Small.dll", SMALL)


class TextTestCase(TestCase):
    """Works on Test.il and Test.dll in the test's folder."""

    def setUp(self):
        super().setUp()
        self.text = self.folder / "Test.il"
        self.assembly = self.folder / "Test.dll"

    def assemble(self, text, *flags, status=0):
        """Returns what ilk said."""
        self.text.write_bytes(text if isinstance(text, bytes) else text.encode())
        return ilk("asm", *flags, "Test.il", cwd=self.folder, status=status).stderr

    def assemble_main(self, body, *flags, status=0):
        """Assembles a program whose Main returns its exit status. The body starts on line 3."""
        head = ".assembly Test {}\n.method public static int32 Main() { .entrypoint\n"
        return self.assemble(f"{head}{body}\n}}\n", *flags, status=status)

    def copy_small_program(self):
        shutil.copytree(small_program().parent, self.folder / "original")
        return self.folder / "original" / "Small.dll"

    def disassembled(self, assembly, *flags):
        ilk("dis", *flags, assembly, "-o", self.text)
        return self.text.read_text(encoding="utf-8")

    def replaced(self, text, old, new):
        self.assertIn(old, text)
        return text.replace(old, new, 1)
