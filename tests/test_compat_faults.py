"""What a round trip through Microsoft's ildasm and ilasm damages, and one through ours keeps."""

import re

from inspection import TextTestCase, inspect, named
from support import ILASM, ILDASM, framework, ilk, run

HEAD = "//# ilk 1\n.assembly extern System.Runtime { .ver 10:0:0:0 } .assembly Test {}\n"
MARK = ".custom instance void [System.Runtime]Mark::.ctor(uint8) = (01 00 0%d 00 00)"


class Faults(TextTestCase):
    def through_both(self, assembly, *flags):
        rebuilt = self.folder / "Again.dll"
        run(ILDASM, assembly, "-out=Again.il", *flags, cwd=self.folder)
        run(ILASM, "Again.il", "-dll", "-quiet", cwd=self.folder)
        return rebuilt

    def facts_after(self, declarations):
        self.assemble(HEAD + declarations)
        return inspect(self.through_both(self.assembly))

    def method_after(self, body):
        facts = self.facts_after(f".class C {{ .method static void M() {{ {body} }} }}")
        return named(facts["methods"], "M")

    def test_floats(self):
        cases = {
            "3.0": "0000000000000840",
            "1e18": "00C84E676DC1AB43",
            "-0.0": "0000000000000080",
            "0xFFF8000000000000": "000000000000F8FF",
            "0x7FF0000000000123": "230100000000F07F",
        }
        fields = [f".field static literal float64 '{text}' = float64({text})" for text in cases]
        loads = [f"ldc.r8 float64({text})" for text in cases]
        facts = self.facts_after(
            f".class C {{ {' '.join(fields)} .method static void M() {{ {' '.join(loads)} }} }}"
        )
        self.assertEqual({field["name"]: field["constant"] for field in facts["fields"]}, cases)
        self.assertEqual(facts["methods"][0]["code"], "".join("23" + v for v in cases.values()))

    def test_attributes_of_interfaces_and_constraints_keep_their_owners(self):
        facts = self.facts_after(
            ".class C<([System.Runtime]A, [System.Runtime]B) T>"
            " implements [System.Runtime]A, [System.Runtime]B {"
            f" .interfaceimpl type [System.Runtime]B {MARK % 1}"
            f" .interfaceimpl type [System.Runtime]B {MARK % 2}"
            f" .param constraint T, [System.Runtime]B {MARK % 3} }}"
        )
        marks = [attribute[-5] for attribute in facts["attributes"]]
        owners = {"1": "09000002", "2": "09000002", "3": "2C000002"}
        self.assertEqual(dict(zip(marks, facts["owners"])), owners)
        self.assertEqual(facts["constraints"], 2)

    def test_parameters_gain_no_names_and_keep_their_marshalling(self):
        facts = self.facts_after(
            ".class C { .method static void Unnamed(int32 '', string '') { ldarg.s 1 ret }"
            " .method static void Sized(uint8[] marshal(unsigned int8[4]) a,"
            "  uint8[] marshal([+1]) b, uint8[] marshal({ 2A 50 01 02 }) c) { ret } }"
        )
        self.assertEqual(named(facts["methods"], "Unnamed")["parameters"], [])
        marshalling = named(facts["methods"], "Sized")["marshal"]
        self.assertEqual(marshalling, ["2A04000400", "2A5001", "2A500102"])

    def test_clauses_keep_their_order(self):
        method = self.method_after(
            "T: leave.s E B: pop leave.s E A: pop leave.s E E: ret"
            " .try T to B catch [System.Runtime]First handler A to E"
            " .try T to B catch [System.Runtime]Second handler B to A"
        )
        self.assertEqual(method["clauses"], ["Catch 0+2 5+3", "Catch 0+2 2+3"])

    def test_field_data_keeps_its_padding(self):
        facts = self.facts_after(
            ".class sealed sequential Padded extends [System.Runtime]System.ValueType"
            " { .field int8 small .field int64 large }"
            " .class C { .field static int8 before at A .field static valuetype Padded f at B }"
            " .data A = int8(9)"
            " .data B = bytearray (01 AA AA AA AA AA AA AA 02 00 00 00 00 00 00 03)"
        )
        field = named(facts["fields"], "f")
        self.assertEqual(field["data"], "01AAAAAAAAAAAAAA0200000000000003")
        self.assertEqual(field["address"] % 8, 0)

    def test_unusual_instructions(self):
        method = self.method_after("calli unmanaged void() no. 3 ldelem.i4 br 1000 br.s -100")
        self.assertEqual(method["code"], "2901000011" "FE1903" "94" "38E8030000" "2B9C")
        self.assertIn("calli      unmanaged void()", (self.folder / "Again.il").read_text())

    def test_names_outside_ascii_need_no_flag(self):
        facts = self.facts_after(".class 'Größe.世界' { .field int32 'π😀' }")
        self.assertEqual((facts["types"][1], facts["fields"][0]["name"]), ("Größe|世界", "π😀"))

    def test_no_false_reference_to_mscorlib(self):
        facts = self.facts_after(
            ".class C extends [System.Runtime]System.Object"
            " { .method static void M() { ldtoken string ldtoken object ret } }"
        )
        self.assertEqual(facts["references"], ["System.Runtime"])

    def test_core_library(self):
        original = framework() / "System.Private.CoreLib.dll"
        rebuilt = self.through_both(original)
        self.assertEqual(inspect(rebuilt)["references"], [])
        self.assert_no_difference(original, rebuilt, "--ignore", "pdb,mvid")

    def test_lines_without_an_end_and_from_two_files(self):
        self.text.write_text(
            ".assembly Test {} .method static void M() {\n"
            ".line 3:5 '/a.cs'\nnop\n.line 9 '/b.cs'\nnop\n.line 4,4:1,2 '/a.cs'\nret }"
        )
        run(ILASM, "Test.il", "-dll", "-quiet", "-debug", cwd=self.folder)
        text = ilk("dis", self.through_both(self.assembly, "-linenum")).stdout
        lines = re.findall(r"\.line (\d+),\d+ : (\d+),\d+ '(.*)'", text)
        self.assertEqual(lines, [("3", "5", "/a.cs"), ("9", "1", "/b.cs"), ("4", "1", "/a.cs")])

    def test_very_many_fields(self):
        names = [f"f{number}" for number in range(100_000)]
        fields = "\n".join(f".field static int32 {name} at D" for name in names)
        facts = self.facts_after(f".class C {{ {fields} }} .data D = int32(1)")
        self.assertEqual([field["name"] for field in facts["fields"]], names)
