"""Past each limit of `dis` and `asm` the refusal is clear, and just within it all goes well."""

import struct

from inspection import TextTestCase, inspect
from support import ilk

HEAD = "//# ilk 1\n.assembly extern System.Runtime { .ver 10:0:0:0 }\n.assembly Test {}\n"


def method(body):
    return f"{HEAD}.method public static void Run() {{\n{body}\n}}\n"


class Stable(TextTestCase):
    def patch(self, old, new, path=None):
        path = path or self.assembly
        self.assertEqual(path.read_bytes().count(old), 1)
        path.write_bytes(path.read_bytes().replace(old, new))

    def stable_text(self):
        """The assembly's text, which must assemble and give itself again."""
        text = ilk("dis", self.assembly).stdout
        self.assemble(text)
        self.assertEqual(ilk("dis", self.assembly).stdout, text)
        return text

    def refusal(self):
        return ilk("dis", self.assembly, "-o", self.folder / "Out.il", status=1).stderr


class Limits(Stable):
    def test_deepest_type_comes_back_within_the_deepest_blocks(self):
        type_ = "class [System.Runtime]G`1<" * 126 + "int32" + ">[]" * 126
        code = ".try {" * 199 + f"ldtoken {type_} pop leave End" + "} fault { endfault }" * 199
        self.assemble(method(f"{code} End: ret"))
        self.assertIn(f"ldtoken    {type_}\n", self.stable_text())

    def test_deeper_type_travels_as_bytes(self):
        self.assemble(f"{HEAD}.field public static int32{'[]' * 255} f")
        self.assertIn(f"//# cell signature (06 {'1D ' * 255}08 )", self.stable_text())

    def test_names_that_double_at_each_step(self):
        steps = range(1, 50)
        defines = "".join(f'#define N{n} "N{n - 1} N{n - 1}"\n' for n in steps)
        typedefs = "".join(f".typedef class G<N{n - 1}, N{n - 1}> as N{n}\n" for n in steps)
        for first, rest in [("nop", defines), ("/* nothing */", defines), ("int32", typedefs)]:
            with self.subTest(first):
                said = self.assemble(f'#define N0 "{first}"\n{rest}{method("N49")}', status=1)
                self.assertIn("stands for too much text", said)

    def test_files_that_double_at_each_step(self):
        (self.folder / "0.il").write_text("")
        for n in range(1, 40):
            (self.folder / f"{n}.il").write_text(f'#include "{n - 1}.il"\n' * 2)
        self.assemble(f'{HEAD}#include "10.il"')
        self.assertIn("too much text", self.assemble(f'{HEAD}#include "39.il"', status=1))

    def test_type_nested_too_deeply_in_text(self):
        type_ = "class [System.Runtime]G`1<" * 600 + "int32" + ">" * 600
        self.assertIn("more than 512 deep", self.assemble(method(f"ldtoken {type_}"), status=1))

    def test_classes_nest_128_deep(self):
        self.assemble(HEAD + ".class interface C {" * 128 + "}" * 128)
        self.stable_text()
        self.assemble(HEAD + ".class interface C {" * 129 + "}" * 129)
        self.assertIn("nested in itself, or too deeply", self.refusal())

    def test_specification_that_modifies_itself(self):
        self.assemble(method("ldtoken int32 modopt(mdtoken(0x1B000001)) pop ret"))
        self.assertIn("ldtoken    mdtoken(0x1bffffff)", self.stable_text())

    def test_text_that_would_dwarf_its_file(self):
        name = "N" * 100_000
        uses = "ldtoken Long pop\n" * 5000
        self.assemble(
            f"{HEAD}.class interface {name} {{}}\n"
            + method(uses.replace("Long", "mdtoken(0x02000002)") + "ret").removeprefix(HEAD)
        )
        self.assertIn("hundreds of times the file's size", self.refusal())
        self.assertFalse((self.folder / "Out.il").exists())

    def test_names_that_would_dwarf_their_file(self):
        classes = "".join(f".class interface C{n} {{}}" for n in range(1200))
        self.assemble(f"{HEAD}.namespace {'N' * 100_000} {{ {classes} }}")
        self.assertIn("with the names that it repeats", self.refusal())

    def test_counts_that_ask_for_too_much_data(self):
        said = self.assemble(HEAD + ".data int8[200] .data int64[33554432]", status=1)
        self.assertIn("repeats values to more than 256 MB in all", said)

    def test_many_zeros_go_by_their_count(self):
        self.assemble(f"""{HEAD}
            .class sealed explicit S extends [System.Runtime]System.ValueType {{ .size 1000000 }}
            .field public static valuetype S f at D
            .data D = {{ int8(7), int8[999999] }}""")
        self.assertIn("D_0 = bytearray ( 07 )\n.data int8[999999]\n", self.stable_text())

    def test_too_many_sections(self):
        self.assemble(HEAD + ".data int8[20000]")
        image = bytearray(self.assembly.read_bytes())
        struct.pack_into("<H", image, image.index(b"PE\0\0") + 6, 257)
        self.assembly.write_bytes(image)
        self.assertIn("257 sections, and at most 256", self.refusal())

    def test_each_widened_branch_widens_the_one_before(self):
        """Each spans the next, and just reaches. Widening them in rounds would never end."""
        count = 50_000
        links = [f"br.s L{n}\n{'nop ' * 61}L{n - 1}: nop nop\n" for n in range(1, count + 1)]
        links[-1] += "nop " * 200
        self.assemble(method(f"{''.join(links)} L{count}: ret"))
        code = inspect(self.assembly)["methods"][0]["code"]
        self.assertEqual(len(code) // 2, count * (5 + 63) + 200 + 1)


class OddPdbs(Stable):
    def assemble_with_pdb(self, notes, body):
        self.assemble(method(body) + "//# pdb beside 'Test.pdb'\n" + notes)

    def test_document_with_no_name(self):
        zero = "'00000000-0000-0000-0000-000000000000' ()"
        notes = f"//# document 'a.cs' csharp {zero}\n//# document '' csharp {zero}"
        self.assemble_with_pdb(notes, ".line 1 'a.cs' nop .line 2 \"\" nop .line 3 '' ret")
        lines = [line.split()[-1] for line in self.stable_text().splitlines() if ".line" in line]
        self.assertEqual(lines, ["'a.cs'", '""', "''"])

    def test_checksum_by_an_unknown_algorithm(self):
        self.assemble(method("ret") + "//# pdb beside 'Test.pdb' checksum 'SHA256'")
        self.patch(b"SHA256\0", b"SHA999\0")
        self.assertIn("1 checksum of the PDB has an unknown", ilk("dis", self.assembly).stderr)
        self.stable_text()

    def test_scopes_out_of_order(self):
        body = "nop\n//# scope {\nnop\n//# }\n//# shift -2\n//# scope {\nret\n//# }"
        self.assemble_with_pdb("", body)
        self.assertRegex(self.stable_text(), r"scope \{\s+IL_0000:  nop\s+//# scope \{")

    def test_scope_beyond_any_code(self):
        self.assemble_with_pdb("", "//# scope {\nret\n//# shift 305419\n//# }")
        pdb = self.assembly.with_suffix(".pdb")
        self.patch(struct.pack("<I", 305420), struct.pack("<I", 0xFE000000), pdb)
        self.assertIn("the PDB is damaged: it has the offset 0xfe000000", self.refusal())

    def test_state_machines_with_one_kickoff(self):
        bodies = "".join(f".method static void {name}() {{ ret }}\n" for name in "AB")
        bodies += "".join(
            f".method static void Move{name}() {{\n//# kickoff void {name}()\nret }}\n"
            for name in "AB"
        )
        pdb = self.assembly.with_suffix(".pdb")
        for kickoff in (0, 2):
            self.assemble_with_pdb(bodies, "ret")
            self.patch(struct.pack("<4H", 4, 2, 5, 3), struct.pack("<4H", 4, 2, 5, kickoff), pdb)
            self.assertIn("state machine 2 has no methods of its own", self.refusal())


class OddImages(Stable):
    def test_address_outside_the_image_after_a_parameter(self):
        head = f"{HEAD}.method public static void Run(int32 a) {{\n.param [1] = int32(1)\n"
        self.assemble(head + "//# body 0x7fff1234\n}")
        self.assertEqual(self.stable_text().count("//# body 0x7fff1234"), 1)

    def test_debuggable_attribute_with_an_invalid_constructor(self):
        self.assemble(method("ret"), "--debug")
        self.patch(b"\x20\x01\x01\x11", b"\x20\x01\x01\x17")
        self.assertIn("  .custom mdtoken(0) = (", self.stable_text())

    def test_heap_of_strings_that_starts_with_no_zero(self):
        self.assemble(method("ldtoken !!0 pop ret"))
        self.patch(b"\0System.Runtime\0", b"XSystem.Runtime\0")
        self.assertIn("ldtoken    !!0\n", self.stable_text())

    def test_twin_takes_the_split_that_is_noted_for_its_name(self):
        twins = ".class interface a.b.c {} .class interface a.b.c$PST02000003 {}"
        self.assemble(f"{HEAD}//# typename 'a' 'b.c'\n{twins}")
        self.assertIn("//# typename 'a' 'b.c$PST02000003'", self.stable_text())

    def test_exported_types_that_split_one_name_in_two_ways(self):
        forwards = "".join(
            f".class extern forwarder {name} {{ .assembly extern System.Runtime }}\n"
            for name in ("a.b.c", "a.q.c")
        )
        self.assemble(f"{HEAD}//# typename 'a' 'b.c'\n{forwards}.class interface a.q.c {{}}")
        self.patch(b"\0a.q\0", b"\0a.b\0")
        self.assertIn("//# typename 'a' 'b.c'", self.stable_text())

    def test_attributes_of_an_interface_that_is_listed_twice(self):
        mark = ".custom instance void [System.Runtime]Mark::.ctor() = (01 00 0{} 00)"
        for annotated, rows in [("II", "13"), ("IJI", "123"), ("IIJ", "112"), ("JI", "23")]:
            with self.subTest(annotated):
                lines = "".join(
                    f".interfaceimpl type [System.Runtime]{name} {mark.format(number)}\n"
                    for number, name in enumerate(annotated)
                )
                listed = ", ".join(f"[System.Runtime]{name}" for name in "IJI")
                self.assemble(f"{HEAD}.class interface C implements {listed} {{ {lines} }}")
                facts = inspect(self.assembly)
                self.assertEqual(facts["owners"], [f"0900000{row}" for row in rows])
                self.stable_text()

    def test_note_for_a_cell_that_the_row_has_not(self):
        said = self.assemble(f"{HEAD}.field public static int32 f\n//# cell name 1")
        self.assertIn("this row has no such cell", said)
