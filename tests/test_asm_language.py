"""Text written by hand, down to the corners of the format."""

import json
import os
import re

from inspection import IL, TextTestCase, inspect, named
from support import dotnet, ilk, round_trip

GREETING = "Grüß dich, 世界\n"
DATA = (
    ".assembly Test {} .field public static int8 small at A"
    " .field public static int64 large at B .data A = int8(1) .data B = int64(2)"
)


class HandWritten(TextTestCase):
    def setUp(self):
        super().setUp()
        self.hello = (IL / "hello.il").read_text(encoding="utf-8")

    def test_hello_world_runs(self):
        self.assertEqual(self.assemble(self.hello), "")
        self.assertEqual(dotnet(self.assembly).stdout, GREETING)
        self.assertFalse(self.assembly.with_suffix(".pdb").exists())

    def test_runtime_config_is_never_replaced(self):
        config = self.folder / "Test.runtimeconfig.json"
        config.write_text("mine")
        self.assemble(self.hello)
        self.assertEqual(config.read_text(), "mine")

    def test_runtime_config_asks_for_the_referenced_version(self):
        self.assemble(".assembly extern System.Runtime { .ver 8:0:0:0 }\n" + self.hello)
        config = json.loads((self.folder / "Test.runtimeconfig.json").read_text())
        self.assertEqual(config["runtimeOptions"]["framework"]["version"], "8.0.0")

    def test_library_gets_no_runtime_config(self):
        self.assemble(".assembly Test {}")
        self.assertEqual(sorted(os.listdir(self.folder)), ["Test.dll", "Test.il"])

    def test_every_way_of_saving_gives_the_same_bytes(self):
        self.assemble(self.hello)
        expected = self.assembly.read_bytes()
        forms = {
            "mark": self.hello.encode("utf-8-sig"),
            "little-endian": b"\xff\xfe" + self.hello.encode("utf-16-le"),
            "big-endian": b"\xfe\xff" + self.hello.encode("utf-16-be"),
            "crlf": self.hello.replace("\n", "\r\n").encode(),
            "no final newline": self.hello.rstrip().encode(),
            "tabs": self.hello.replace("  ", "\t").encode(),
        }
        for name, saved in forms.items():
            with self.subTest(name):
                self.assertEqual(self.assemble(saved), "")
                self.assertEqual(self.assembly.read_bytes(), expected)

    def test_defaults_are_those_of_ilasm(self):
        self.assemble(
            ".assembly Test {} .namespace N { .class public C {"
            " .field public static literal float64 Bits = float64(3)"
            " .method public void M(int32, string named) { ldarg.1 pop ret } } }"
            " .class N.C { .field public int32 Reopened }"
        )
        facts = inspect(self.assembly)
        self.assertEqual(facts["types"], ["|<Module>", "N|C"])
        self.assertEqual(facts["references"], ["mscorlib"])
        self.assertEqual([field["name"] for field in facts["fields"]], ["Bits", "Reopened"])
        self.assertEqual(facts["fields"][0]["constant"], "0300000000000000")
        method = named(facts["methods"], "M")
        self.assertEqual(method["parameters"], ["A_0", "named"])
        self.assertEqual((method["signature"], method["code"]), ("200201080E", "03262A"))

    def test_inner_block_hides_an_outer_local(self):
        self.assemble_main(
            ".locals init (int32 x) ldc.i4.3 stloc x"
            " { .locals init (int32 x) ldc.i4.s 9 stloc x } ldloc x ret"
        )
        dotnet(self.assembly, status=3)

    def test_data_written_by_hand_is_contiguous_where_its_fields_allow(self):
        self.assemble(self.replaced(DATA, "int64 large", "int8 large"))
        small, large = inspect(self.assembly)["fields"]
        self.assertEqual(large["address"] - small["address"], 1)

    def test_disassembled_data_stays_aligned_without_its_notes(self):
        self.assemble("//# ilk 1\n" + DATA)
        self.assemble(re.sub("//#.*", "", self.disassembled(self.assembly)))
        self.assertEqual(named(inspect(self.assembly)["fields"], "large")["address"] % 8, 0)

    def test_more_generic_parameters_than_can_be_numbered(self):
        self.assemble(f".assembly Test {{}} .class C<{'T,' * 0x10000}Last> {{}}")
        self.assert_same_assembly(self.assembly, round_trip(self.assembly, self.folder / "again"))

    def test_mvid_follows_the_content(self):
        mvids = []
        for number in (1, 1, 2):
            self.assemble_main(f"ldc.i4 {number} ret")
            mvids.append(inspect(self.assembly)["mvid"])
        self.assertEqual(mvids[0], mvids[1])
        self.assertNotEqual(mvids[0], mvids[2])


class RareForms(TextTestCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        for name in ("rare", "symbols"):
            said = ilk("asm", IL / f"{name}.il", "-o", cls.shared / f"{name}.dll").stderr
            assert said == "", said
        cls.facts = inspect(cls.shared / "rare.dll")

    def field(self, name):
        return named(self.facts["fields"], name)

    def test_round_trips(self):
        for name in ("rare.dll", "symbols.dll"):
            original = self.shared / name
            self.assert_same_assembly(original, round_trip(original, self.folder))

    def test_names(self):
        self.assertEqual(self.facts["types"][5:8], ["Odd|Dotted.Name", "|Twin", "|Twin"])
        self.assertIn('|it\'s a \\ "name"\n*/ // }', self.facts["types"])
        fields = [field["name"] for field in self.facts["fields"]]
        self.assertEqual(fields[2:8], ["same", "same", "ldc.i4.0", "Ünï.çödé\u202e", "1st", ""])
        methods = [method["name"] for method in self.facts["methods"]]
        self.assertEqual(methods.count("Same"), 4)

    def test_order_of_rows(self):
        self.assertEqual(self.facts["types"][1:5], ["|Last", "|Marker", "|Rootless", "|Inner"])
        self.assertEqual(self.facts["properties"], ["First", "Value"])

    def test_constants(self):
        expected = {
            "NegativeZero": "0000000000000080",
            "Whole": "0000000000000840",
            "Smallest": "0100000000000000",
            "Payload": "230100000000F07F",
            "Signalling": "0100807F",
            "Tenth": "CDCCCC3D",
            "Two": "02",
            "Least": "0000000000000080",
            "Lone": "00D84100",
            "Empty": "",
        }
        self.assertEqual({name: self.field(name)["constant"] for name in expected}, expected)

    def test_array_shapes(self):
        self.assertEqual(self.field("oneDimension")["signature"], "061408010000")
        self.assertEqual(self.field("bounded")["signature"], "06140804020507" "03007B81FE")

    def test_marshalling(self):
        expected = {
            "text": "170C",
            "bytes": "1E0404",
            "safe": "1D080454797065",
            "custom1": "2C00000A" + b"Marshaller".hex().upper() + "06" + b"cookie".hex().upper(),
            "sized": "2A15010301",
            "unknown": "1902",
            "unspellable": "2A500102",
        }
        self.assertEqual({name: self.field(name)["marshal"] for name in expected}, expected)

    def test_invalid_code_is_taken_as_written(self):
        method = named(self.facts["methods"], "Code")
        self.assertEqual(method["maxStack"], 1)
        self.assertTrue(method["code"].startswith("220100C0FF" "23000000000000F0FF"))
        self.assertTrue(method["code"].endswith("4500000000" "38E8030000" "2BFD" "3800000000"))
        self.assertIsNone(named(self.facts["methods"], "Bodiless")["code"])

    def test_clauses_keep_their_order(self):
        clauses = named(self.facts["methods"], "HandlersOutOfOrder")["clauses"]
        self.assertEqual(clauses, ["Catch 0+2 5+3", "Catch 0+2 2+3", "Fault 0+8 8+1"])

    def test_every_note_of_the_pdb_comes_back(self):
        def notes(text):
            lines = [line.strip().replace(" )", ")") for line in text.splitlines()]
            return {line for line in lines if line.startswith(("//#", ".line"))}

        printed = notes(self.disassembled(self.shared / "symbols.dll"))
        self.assertEqual(notes((IL / "symbols.il").read_text()) - printed, {"//# ilk 1"})
