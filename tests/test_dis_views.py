"""`ilk dis` for reading and comparing: filters, --diffable, pipes and colour."""

import os
import pty
import re
import subprocess

from inspection import SMALL, SMALL_OUTPUT, TextTestCase, small_program
from support import ILK, compile_program, dotnet, ilk, write_runtime_config


def methods_in(text):
    return re.findall(r"end of method (.*)", text)


class Filters(TextTestCase):
    def shown(self, *flags):
        return ilk("dis", small_program(), *flags).stdout

    def test_method(self):
        text = self.shown("--method", "Mix")
        self.assertEqual(methods_in(text), ["Small::Mix"])
        self.assertNotRegex(text, r"\.assembly|\.property|<Later>")
        self.assertEqual(methods_in(self.shown("--method", ".ctor"))[1:], ["Small::.ctor"])
        self.assertEqual(methods_in(self.shown("--method", "Small::.ctor")), ["Small::.ctor"])

    def test_type(self):
        nested = re.search(r"<Later>d__\d+", self.shown())[0]
        for name in (nested, f"Small/{nested}"):
            owners = {method.split("::")[0] for method in methods_in(self.shown("--type", name))}
            self.assertEqual(owners, {f"'{nested}'"})
        self.assertEqual(methods_in(self.shown("--type", "Small")), methods_in(self.shown()))

    def test_generic_type_without_its_count(self):
        self.assemble(".assembly Test {} .class N.List`1<T> {} .class N.MyList {}")
        text = ilk("dis", self.assembly, "--type", "List").stdout
        self.assertEqual(re.findall(r"end of class (.*)", text), ["N.List`1"])

    def test_nothing_of_that_name(self):
        for flag, kind in (("--type", "type"), ("--method", "method")):
            said = ilk("dis", small_program(), flag, "mall", status=1).stderr
            self.assertIn(f"no {kind} has the name", said)


class Diffable(TextTestCase):
    def built(self, name, source):
        (self.folder / "Small.cs").write_text(source)
        assembly = compile_program(self.folder / name / "Small.dll", self.folder / "Small.cs")
        return ilk("dis", "--diffable", assembly).stdout

    def test_only_the_change_shows(self):
        a = "class A { int F(int x) { if (x > 0) x--; return x; } static byte[] p = {1,2,3}; }"
        b = "class B { static void Main() {} void G() {} static byte[] q = {4,5,6}; }"
        before = self.built("before", a + b)
        moved = b.replace("static void Main() {} void G() {}", "void G() {} static void Main() {}")
        self.assertNotEqual(moved, b)
        self.assertEqual(self.built("moved", f"{moved}\n{a}"), before)
        after = self.built("changed", a.replace("if (", "x++; if (") + b)
        self.assertEqual(len(after.splitlines()) - len(before.splitlines()), 4)
        self.assertEqual(set(after.splitlines()) - set(before.splitlines()), {"    add"})

    def text_of(self, head, members):
        self.assemble(f".assembly Test {{}} .class {head} {{ {' '.join(members)} }}")
        return ilk("dis", "--diffable", self.assembly).stdout

    def test_order_shows_wherever_it_changes_behaviour(self):
        for head, member in [
            ("sequential C", ".field public int32 {}"),
            ("C", ".field public int32 {}"),
            ("C", ".field public static literal int32 {} = int32(1)"),
            ("C", ".property instance int32 {}() {{}}"),
            ("C", ".method public virtual newslot void {}() {{ ret }}"),
            ("interface C", ".method public abstract virtual void {}() {{}}"),
            ("interface C", ".method public specialname void _VtblGap{}() runtime {{}}"),
            ("import C", ".method public void {}() runtime {{}}"),
        ]:
            with self.subTest(member):
                text = self.text_of(head, map(member.format, ("Zulu", "Alfa")))
                self.assertLess(text.index("Zulu"), text.index("Alfa"))

    def test_order_of_interfaces_shows(self):
        text = self.text_of("C implements [A]Zulu, [A]Alfa", [])
        self.assertLess(text.index("Zulu"), text.index("Alfa"))

    def test_other_methods_may_move_among_virtual_ones(self):
        first, second, plain = (
            f".method public {kind} void {name}() {{ ret }}"
            for kind, name in (("virtual", "Z"), ("virtual", "A"), ("", "M"))
        )
        text = self.text_of("C", [first, plain, second])
        self.assertEqual(self.text_of("C", [plain, first, second]), text)

    def test_text_still_assembles(self):
        self.assemble(self.built("whole", SMALL.read_text()))
        self.assertEqual(dotnet(self.assembly).stdout, SMALL_OUTPUT)


class Pipes(TextTestCase):
    def test_both_commands_in_a_pipeline(self):
        script = 'cat "$1" | "$0" dis - | "$0" asm - -o - > "$2"; "$0" dis <(cat "$2")'
        command = ["bash", "-eo", "pipefail", "-c", script, ILK, small_program(), self.assembly]
        result = subprocess.run(
            command, capture_output=True, text=True, cwd=self.folder, check=True
        )
        self.assertIn("Small::Mix", result.stdout)
        write_runtime_config(self.assembly)
        self.assertEqual(dotnet(self.assembly).stdout, SMALL_OUTPUT)

    def test_what_a_pipe_cannot_carry(self):
        self.assertIn("needs -o", ilk("asm", "-", status=2).stderr)
        said = self.assemble_main("ldc.i4.0 ret", "--debug", "-o", "-", status=1)
        self.assertIn("a PDB cannot go beside standard output", said)


class Colour(TextTestCase):
    def on_terminal(self, *flags, **environment):
        ours, theirs = pty.openpty()
        command = [ILK, "dis", "--no-lines", "--method", "get_Unused", small_program(), *flags]
        subprocess.run(command, stdout=theirs, env={"PATH": os.defpath, **environment}, check=True)
        os.close(theirs)
        with open(ours, "rb", buffering=0) as terminal:
            return terminal.read(4096).decode()

    def test_only_on_a_terminal_or_when_asked(self):
        self.assertIn("\x1b[34m.method\x1b[m", self.on_terminal())
        self.assertNotIn("\x1b", self.on_terminal(NO_COLOR="1"))
        self.assertNotIn("\x1b", self.on_terminal("--color=never"))
        plain = ilk("dis", small_program()).stdout
        coloured = ilk("dis", "--color=always", small_program()).stdout
        self.assertNotEqual(coloured, plain)
        self.assertEqual(re.sub("\x1b\\[\\d*m", "", coloured), plain)
        ilk("dis", "--color=sometimes", small_program(), status=2)
