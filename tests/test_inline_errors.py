"""Each mistake is reported at its line, as compilers do it, and leaves the assembly as it was."""

import re

import support
from installing import contents
from weaving import block, compile_text, weave

METHOD = """using System;
class Program {
    static int field;
    static void Main() { }
    static %s Run(int argument) {
        int total = 0;
%s
    }
}
"""


def il(*instructions):
    return block(".cs", *instructions)


HERE = "#if IL // here\nnop\n#endif\n"


class Errors(support.TestCase):
    def assert_refused(self, assembly, *flags):
        before = contents(assembly.parent)
        result = weave(assembly, *flags, status=1)
        self.assertEqual(contents(assembly.parent), before)
        return result.stderr

    def assert_error(self, text, code, words, name="A.cs", **options):
        """The first error is on the line that says `here`."""
        source = self.folder / "ü ber" / name
        message = self.assert_refused(compile_text(source, text, **options))
        place = rf"{re.escape(str(source))}\({support.line_of(source, 'here')},\d+\)"
        self.assertRegex(message, rf"^{place}: error {code}: .*{re.escape(words)}")

    def assert_errors_in_method(self, code, cases, result="void"):
        for body, words in cases:
            with self.subTest(body):
                self.assert_error(METHOD % (result, body), code, words)

    def test_mistakes_in_the_text(self):
        cases = [
            (il("nop", "ldc.i5 // here"), "ldc.i5"),
            (il("ldloc totl // here", "pop"), "did you mean `total`"),
            (il("ldloc field // here", "pop"), "that is a field"),
            (il("ldsfld feld // here", "pop"), "did you mean `field`"),
            ("{ int inner = 1; }\n" + il("ldloc inner // here", "pop"), "must be in scope"),
            (il("ldarg.1 // here", "pop"), "no argument 1"),
            (il("br nowhere // here"), "nowhere"),
            (il("br IL_0000 // here"), "IL_0000"),
            (il("call void [System.Consol]A::B() // here"), "did you mean `System.Console`"),
            (il("} // here"), ""),
            (il("ldc.i4 // here"), ""),
        ]
        self.assert_errors_in_method("ILK0001", cases)

    def test_what_the_check_finds(self):
        cases = [
            (il("ldc.i4.1", "add // here", "pop"), "stack"),
            (il("call void Program::Absent() // here"), "Absent"),
            (il("ldc.r8 1.0", "ldnull", "add // here", "pop"), "add"),
            (il("nop", "ldloc total // here") + "total++;", "after this block"),
            (
                il("call void [System.Console]System.Console::WritLine() // here"),
                "WriteLine",
            ),
            (
                "Action a = () => total++;\n" + il("stloc total // here"),
                "stack",
            ),
        ]
        self.assert_errors_in_method("ILK0003", cases)

    def test_a_block_is_never_placed_by_a_guess(self):
        cases = [
            (f"total = 1 +\n{HERE}2;", "between statements"),
            (f"Console.WriteLine(\n{HERE}total);", "between statements"),
            (f"if (total > 0)\n{HERE}total++;", "put braces around it"),
            (f"if (total > 0) {{ }}\n{HERE}else {{ }}", "between statements"),
            (f"return;\n{HERE}", "never run"),
            (f"if (false) {{\n{HERE}}}", "can be reached"),
            (f"}}\n{HERE}static void Other() {{", "among the statements of a method"),
            (f"#line 100 // here\n{il('nop')}", "changes the lines"),
        ]
        self.assert_errors_in_method("ILK0002", cases)

    def test_a_state_machine_cannot_be_left(self):
        cases = [(il("ret // here"), "cannot return from an async method")]
        self.assert_errors_in_method("ILK0001", cases, "async void")

    def test_a_whole_body_must_end(self):
        cases = [("#if IL\nnop // here\n#else\nthrow null;\n#endif", "must end in `ret`")]
        self.assert_errors_in_method("ILK0001", cases, "int")

    def test_an_optimised_build_names_the_option(self):
        self.assert_error(METHOD % ("void", HERE), "ILK0004", "-optimize-", optimize=True)

    def test_visual_basic(self):
        text = "Module M\nSub Main()\n" + block(".vb", "pop // here") + "End Sub\nEnd Module\n"
        self.assert_error(text, "ILK0003", "stack", "A.vb")

    def test_an_fsharp_function_that_is_copied(self):
        text = f"module M\nlet inline f x =\n    printf \"a\"\n{HERE}    printf \"b\"\nf 1\n"
        self.assert_error(text, "ILK0002", "`inline` function", "A.fs")

    def test_an_fsharp_file_that_is_renumbered(self):
        text = f'module M\n# 7 "here.fsl"\nprintf "a"\n{il("nop")}printf "b"\n'
        self.assert_error(text, "ILK0002", "changes the lines", "A.fs")

    def test_a_source_that_changed_or_is_gone(self):
        source = self.folder / "A.cs"
        assembly = compile_text(source, METHOD % ("void", HERE))
        source.write_text(METHOD % ("void", ""))
        self.assertRegex(self.assert_refused(assembly), r"A\.cs\(1,1\): error ILK0004: .*changed")
        source.unlink()
        self.assertRegex(self.assert_refused(assembly), r"error ILK0004: .*A\.cs")

    def test_no_pdb(self):
        assembly = compile_text(self.folder / "A.cs", METHOD % ("void", HERE), pdb=None)
        self.assertIn("-debug:portable", self.assert_refused(assembly))

    def test_a_mistake_in_a_linked_file(self):
        assembly = compile_text(self.folder / "A.cs", METHOD % ("void", ""))
        linked = self.folder / "More.il"
        cases = [
            (".class A {\n.method static void F() {\npop\nret } }", r"\(3,1\): error ILK0003"),
            (".class A {\nwrong }", r"\(2,1\): error ILK0001"),
            ("\n.class Program { }", r"\(2,\d+\): error ILK0001: .*Program"),
        ]
        for text, message in cases:
            with self.subTest(text):
                linked.write_text(text)
                self.assertRegex(self.assert_refused(assembly, "--link", linked), message)
