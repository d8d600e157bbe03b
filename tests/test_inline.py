"""What woven blocks do, how they debug, and what else `ilk inline` keeps or changes."""

import functools
import re

import support
from debugging import build_folder, copy_of, debug, shown_marks
from inspection import inspect, inspector
from installing import contents
from support import compile_program, dotnet, ilk
from weaving import (
    SOURCES,
    VALUES,
    assert_only_blocks_change,
    at,
    block,
    compile_text,
    graft,
    printed,
    weave,
)

SMALL = """class Program {
    static void Main() /* 𝒳é°±ß© */ {
        string é = "a"; int größe = 1;
%s        System.Console.WriteLine(größe + é);
    }
}
"""
PLAIN = SMALL % block(".cs", "ldc.i4.5 // ünï", "stloc größe")


@functools.cache
def compiled(name):
    return compile_program(build_folder() / f"inline-{name}" / "App.dll", SOURCES / name)


@functools.cache
def grafted(name):
    return graft(compiled(name), SOURCES / name, build_folder() / f"grafted-{name}")


class Woven(support.TestCase):
    def woven(self, name, *flags):
        assembly = copy_of(compiled(name), self.folder / name / "".join(flags))
        weave(assembly, *flags)
        return assembly

    def kinds(self, name):
        """The program woven for a Debug build, with --optimize, and into a Release build."""
        return [self.woven(name), self.woven(name, "--optimize"), grafted(name)[1]]

    def test_values(self):
        for name, values in VALUES.items():
            for assembly in self.kinds(name):
                with self.subTest(assembly):
                    self.assertEqual(printed(assembly), values)

    def test_a_graft_changes_only_the_methods_with_blocks(self):
        for name in VALUES:
            with self.subTest(name):
                assert_only_blocks_change(self, name, *grafted(name))

    def test_a_graft_may_replace_the_optimised_build(self):
        plain, expected = grafted("Names.cs")
        assembly = copy_of(plain, self.folder)
        weave(compiled("Names.cs"), "--graft", assembly, "-o", assembly)
        self.assertEqual(assembly.read_bytes(), expected.read_bytes())

    def test_a_graft_refuses_a_build_that_could_be_wrong(self):
        other, _ = grafted("Names.vb")
        unmarked, _ = grafted("Names.fs")
        cases = [("Names.cs", other, "same source files"), ("Names.fs", unmarked, "its callers")]
        for name, base, words in cases:
            output = self.folder / "App.dll"
            result = weave(compiled(name), "--graft", base, "-o", output, status=1)
            self.assertIn(words, result.stderr)
            self.assertFalse(output.exists())

    def test_a_line_of_a_block_is_a_place_to_stop(self):
        for name in VALUES:
            for assembly in self.kinds(name):
                with self.subTest(assembly):
                    commands = [f"break {at(name, 'one')}", "run", "info stack"]
                    result = debug(assembly, *commands)
                    self.assertEqual(shown_marks(result), ["one"])
                    self.assertRegex(result.stdout, r"\$0 = \(int\) 4[01]\n")

    def test_steps_go_through_a_block_line_by_line(self):
        commands = [f"break {at('Names.cs', 'one')}", "run", *["next"] * 3, "print total"]
        result = debug(self.woven("Names.cs"), *commands)
        self.assertEqual(shown_marks(result), ["one", "add", "store", "after"])
        self.assertIn("total = 42", result.stdout)

    def test_closures_and_state_machines_still_debug(self):
        stops = [f"break {at('Names.cs', mark)}" for mark in ("lambda", "iterator", "async")]
        commands = ["run", "p total", "c", "p times", "delete 2", "c", *["next"] * 4, "p sum"]
        for assembly in (self.woven("Names.cs"), grafted("Names.cs")[1]):
            result = debug(assembly, *stops, *commands)
            marks = ["lambda", "iterator", "async", "await", "resumed"]
            self.assertEqual(shown_marks(result), marks)
            shown = re.findall(r"(?m)^\w+ = \d+$", result.stdout)
            self.assertEqual(shown, ["total = 2", "times = 2", "sum = 9"])

    def test_the_rest_of_the_pdb_is_kept(self):
        def notes(assembly):
            text = support.disassemble(assembly, assembly.parent / "text").read_text()
            return {line.strip() for line in text.splitlines() if re.match(r" *(//#|\.line)", line)}

        before = notes(copy_of(compiled("Names.cs"), self.folder / "before"))
        self.assertGreater(len(before), 100)
        lost = {note.split()[1] for note in before - notes(self.woven("Names.cs"))}
        self.assertEqual(lost, {"mvid", "fingerprint", "layout"})

    def test_weaving_twice_changes_nothing(self):
        for flags in ([], ["--optimize"]):
            assembly = self.woven("Names.cs", *flags)
            once = contents(assembly.parent)
            self.assertIn("already woven", weave(assembly, *flags).stdout)
            self.assertEqual(contents(assembly.parent), once)

    def test_an_output_leaves_the_input_alone(self):
        assembly = copy_of(compiled("Names.cs"), self.folder / "in")
        output, before = copy_of(assembly, self.folder / "out"), contents(assembly.parent)
        weave(assembly, "-o", output)
        self.assertEqual(contents(assembly.parent), before)
        self.assertEqual(contents(output.parent), contents(self.woven("Names.cs").parent))


class Files(support.TestCase):
    def test_sources_as_users_save_them(self):
        crlf = PLAIN.replace("\n", "\r\n")
        saved = {
            "plain": PLAIN.encode(),
            "crlf": crlf.encode(),
            "cr": PLAIN.replace("\n", "\r").encode(),
            "mark": crlf.encode("utf-8-sig"),
            "utf-16": crlf.encode("utf-16"),
            "latin-1": PLAIN.encode().replace("é°±ß©".encode(), "é°±ß© ü°".encode("latin-1")),
            "pasted": PLAIN.replace("#if IL", " #if IL ").replace(" ", "\xa0").encode(),
            "tabs": PLAIN.replace("    ", "\t").replace("#if IL", "  # if (IL) // x").encode(),
        }
        for name, text in saved.items():
            with self.subTest(name):
                source = self.folder / f"{name} ünï 日本" / "Pro gräm.cs"
                assembly = compile_text(source, text)
                weave(assembly)
                self.assertEqual(printed(assembly), ["5a"])

    def test_only_a_branch_that_il_would_select_is_a_block(self):
        def adding(amount):
            return f"ldloc größe\nldc.i4 {amount}\nadd\nstloc größe\n"

        text = SMALL % (
            f"#if IL && ON\n{adding(10)}#endif\n"
            f"#if IL && OFF\n{adding(100)}#endif\n"
            f"#if !IL\ngröße = 0;\n#else\n{adding(1000)}#if OFF\nwrong\n#endif\n#endif\n"
            '_ = @"\n#if IL\nwrong\n#endif\n";\n'
            "/*\n#if IL\nwrong\n#endif\n*/\n"
        )
        assembly = compile_text(self.folder / "A.cs", text, flags=["-define:ON"])
        self.assertIn("wove 2 blocks", weave(assembly).stdout)
        self.assertEqual(printed(assembly), ["1011a"])

    def test_a_source_file_of_any_name(self):
        extra = self.folder / "Program.inc"
        extra.write_text(PLAIN, encoding="utf-8")
        assembly = compile_text(self.folder / "A.cs", "", flags=[extra])
        weave(assembly)
        self.assertEqual(printed(assembly), ["5a"])

    def test_an_empty_block_counts_as_woven(self):
        for rest in ["", "// nothing\n#else\ngröße = 2;\n"]:
            assembly = compile_text(self.folder / "A.cs", SMALL % f"#if IL\n{rest}#endif\n")
            weave(assembly, "--optimize")
            self.assertIn("already woven", weave(assembly).stdout)
            self.assertEqual(printed(assembly), ["1a"])

    def test_an_embedded_pdb_stays_embedded(self):
        assembly = compile_text(self.folder / "A.cs", PLAIN, pdb="embedded")
        weave(assembly)
        self.assertFalse(assembly.with_suffix(".pdb").exists())
        self.assertIn("stloc größe", debug(assembly, "break A.cs:6", "run").stdout)

    def test_optimize_marks_the_assembly_as_a_release_build(self):
        def marks(assembly):
            return re.findall(r"(?i).*debuggable.*", ilk("dis", assembly).stdout)

        release = compile_text(self.folder / "release" / "A.cs", PLAIN, optimize=True)
        assembly = compile_text(self.folder / "A.cs", PLAIN)
        self.assertNotEqual(marks(assembly), marks(release))
        weave(assembly, "--optimize")
        self.assertEqual(marks(assembly), marks(release))

    def test_a_strong_name(self):
        key, other = self.folder / "key.snk", self.folder / "other.snk"
        for path in (key, other):
            dotnet(inspector(), "key", path, 1024)
        assembly = compile_text(self.folder / "A.cs", PLAIN, flags=[f"-keyfile:{key}"])
        unsigned = copy_of(assembly, self.folder / "unsigned")
        self.assertIn("is not the key", weave(assembly, "--key", other, status=1).stderr)
        self.assertEqual(weave(assembly, "--key", key).stderr, "")
        self.assertEqual(inspect(assembly)["signature"], "valid")
        self.assertIn("warning ILK0004: the strong-name signature", weave(unsigned).stderr)
        self.assertEqual(inspect(unsigned)["signature"], "zeros")

    def test_no_pdb(self):
        assembly = compile_text(self.folder / "A.cs", PLAIN, pdb="embedded")
        weave(assembly, "--no-pdb")
        self.assertEqual(printed(assembly), ["5a"])
        self.assertNotIn(".line", ilk("dis", assembly).stdout)

    def test_mapped_paths(self):
        rule = f"{self.folder}=/_/a,,b"
        assembly = compile_text(self.folder / "A.cs", PLAIN, flags=[f"-pathmap:{rule}"])
        self.assertIn("--pathmap", weave(assembly, status=1).stderr)
        weave(assembly, "--pathmap", rule)
        self.assertEqual(printed(assembly), ["5a"])
        self.assertNotIn(str(self.folder), ilk("dis", assembly).stdout)

    def test_sources_without_blocks_leave_the_assembly_alone(self):
        assembly = compile_text(self.folder / "A.cs", SMALL % "", optimize=True)
        before = contents(assembly.parent)
        self.assertIn("no blocks", weave(assembly).stdout)
        self.assertEqual(contents(assembly.parent), before)

    def test_arguments_in_a_file(self):
        assembly = compile_text(self.folder / "a b" / "A.cs", PLAIN)
        listed = self.folder / "arguments"
        listed.write_text(f"--optimize\r\n\r\n{assembly}\r\n", encoding="utf-8-sig")
        weave(f"@{listed}")
        self.assertEqual(printed(assembly), ["5a"])

    def test_a_linked_file_joins_the_assembly(self):
        text = """class Program {
            internal static int Twice(int n) => 2 * n;
            static void Main() =>
                System.Console.WriteLine(new Greeter().Greet() + Bits.Size<long>());
        }"""
        declared, link = self.folder / "declared.dll", f"--link={SOURCES / 'Linked.il'}"
        weave("--declare", "App", "-o", declared, link, "-r", support.reference_pack())
        assembly = compile_text(self.folder / "A.cs", text, optimize=True, flags=[f"-r:{declared}"])
        weave(assembly, link)
        self.assertEqual(printed(assembly), ["linked16"])
        self.assertIn("already woven", weave(assembly, link).stdout)
        result = debug(assembly, f"break {at('Linked.il', 'linked')}", "run")
        self.assertEqual(shown_marks(result), ["linked"])
