"""The parts of ILAsm that only people write, and what ilasm makes of loose text."""

import re
import struct

from inspection import TextTestCase, inspect, named
from support import ILASM, dotnet, ilk, round_trip, run

HEAD = ".assembly extern System.Runtime { .ver 10:0:0:0 } .assembly Test {}\n"


def counted(text):
    return f"{len(text):02X}{text.encode().hex().upper()}"


class Preprocessor(TextTestCase):
    def test_definitions_and_conditions(self):
        self.assemble_main(
            '#define FLAG\n#define FIVE "ldc.i4" + ".5"\n#define SUM "FIVE FIVE add"\n'
            "#ifdef FLAG\n #ifndef FLAG\n { ldc.i4.1\n"
            " #else\n SUM\n #endif\n#else\n nonsense\n#endif\n"
            "#undef FLAG\n#ifdef FLAG\n ldc.i4.1 add\n#endif\n ret // FIVE"
        )
        dotnet(self.assembly, status=10)

    def test_typedefs(self):
        self.assemble(
            HEAD + ".typedef [System.Runtime]System.Math as Math\n"
            ".typedef int32[] as Numbers\n"
            ".typedef method int32 Math::Abs(int32) as Abs\n"
            ".typedef method int32 *(int32) as Function\n"
            ".typedef field int32 count as Count\n"
            ".field public static int32 count\n"
            ".method static int32 Main() { .entrypoint .locals (Numbers a, Function f)\n"
            " ldc.i4 -9 call Abs stsfld Count ldtoken method Abs pop ldsfld Count ret }"
        )
        dotnet(self.assembly, status=9)

    def test_includes_and_several_files(self):
        (self.folder / "parts").mkdir()
        (self.folder / "parts" / "body.il").write_text('#include "number.il"\nret')
        (self.folder / "parts" / "number.il").write_text("\n\nldc.i4.8 // No newline follows.")
        (self.folder / "first.il").write_text(HEAD)
        self.text.write_text(
            '.method static int32 Main() { .entrypoint\n#include "parts/body.il"\n}'
        )
        ilk("asm", "--debug", "first.il", "Test.il", "-o", "Test.dll", cwd=self.folder)
        dotnet(self.assembly, status=8)
        lines = re.findall(r"\.line (\d+),.*'.*/(.*)'", ilk("dis", self.assembly).stdout)
        self.assertEqual(lines, [("3", "number.il"), ("2", "body.il")])

    def test_errors_point_into_the_right_file(self):
        (self.folder / "part.il").write_text("nop\n  BROKEN\n")
        said = self.assemble_main(
            '#define BROKEN "ldc.i4 x"\n#include "part.il"\nldloc y', status=1
        )
        self.assertEqual(
            re.findall(r"^(\S+): error", said, re.M)[:2], ["part.il:2:3", "Test.il:5:7"]
        )

    def test_bad_directives(self):
        cases = {
            '#include "Test.il"': "Test.il includes itself",
            '#include "gone.il"': "cannot read gone.il",
            '#define LOOP "LOOP"\nLOOP': "`LOOP` is defined by itself",
            "#ifdef OPEN": "expected an `#endif`",
            "#else": "this `#else` belongs to no `#ifdef`",
            '#define TWO "a" "b"': 'but found `"b"`',
            '#define OPEN "a" + b': "expected a string",
            ".typedef int32": "expected `as` and a name",
        }
        for text, message in cases.items():
            with self.subTest(message):
                self.assertRegex(
                    self.assemble(text, status=1), rf"Test.il:\d:\d+: error: .*{message}"
                )


class Words(TextTestCase):
    def test_attribute_in_words(self):
        self.assemble(
            HEAD + ".class C { .class nested public D {}\n"
            ".custom instance void [System.Runtime]A::.ctor() = {"
            " bool(true) string('é') string(nullref) type(C/D) object(int16(-2)) uint8[3](1 2)"
            " object[1](float32(1.0)) field enum [System.Runtime]E F = int32(7)"
            " property string[] P = string[1]('x') } }"
        )
        enum = counted("E, System.Runtime, Version=10.0.0.0, Culture=neutral")
        parts = [
            "0100",
            "01",
            "02C3A9",
            "FF",
            counted("C+D"),
            "06FEFF",
            "03000000010200",
            "010000000C0000803F",
            "0200",
            f"5355{enum}014607000000",
            "541D0E0150010000000178",
        ]
        self.assertEqual(inspect(self.assembly)["attributes"], ["TypeDefinition " + "".join(parts)])

    def test_assembly_without_a_version_has_the_same_one_in_words(self):
        self.assemble(
            ".assembly extern Other {} .assembly Test {"
            " .custom instance void [Other]A::.ctor(class [Other]Type) = { type([Other]T) } }"
        )
        name = counted("T, Other, Version=0.0.0.0, Culture=neutral")
        self.assertEqual(
            inspect(self.assembly)["attributes"], [f"AssemblyDefinition 0100{name}0000"]
        )

    def test_permission_set_in_words(self):
        words = "{class 'P' = {property bool 'B' = bool(true)}}"
        self.assemble(HEAD + f".class C {{ .permissionset demand = {words} }}")
        self.assertEqual(inspect(self.assembly)["permissions"], ["2E010150" "0601" "5402014201"])

    def test_attribute_before_any_module_directive_is_the_modules(self):
        self.assemble(HEAD + ".custom instance void [System.Runtime]A::.ctor() = (01 00 00 00)")
        self.assertEqual(inspect(self.assembly)["attributes"], ["ModuleDefinition 01000000"])

    def test_attribute_behind_an_instruction_is_its_operands(self):
        mark = ".custom instance void [System.Runtime]A::.ctor()"
        text = (
            f"{HEAD} .field static int32 f .method static void M(int32 p) {{"
            f' {mark} ldsfld int32 f ldstr "" {mark} .param [1] {mark} }}'
        )
        for note, second in (("", "04000001"), ("//# ilk 1\n", "06000001")):
            self.assemble(note + text)
            owners = inspect(self.assembly)["owners"]
            self.assertCountEqual(owners, ["06000001", second, "08000001"])

    def test_known_attribute_with_a_malformed_value_is_kept(self):
        guid = "[System.Runtime]System.Runtime.InteropServices.GuidAttribute::.ctor(string)"
        self.assemble(HEAD + f".class C {{ .custom instance void {guid} = (01 00 24 00 00) }}")
        self.assertEqual(inspect(self.assembly)["attributes"], ["TypeDefinition 0100240000"])

    def test_signalling_nan_stays_one(self):
        self.assemble_main("ldc.r4 float32(0x7FA03458) ret")
        self.assertEqual(named(inspect(self.assembly)["methods"], "Main")["code"], "225834A07F2A")


class Corrections(TextTestCase):
    LOOSE = (
        ".class interface I {} .class V extends System.ValueType {"
        " .custom instance void [System.Runtime]System.SerializableAttribute::.ctor()"
        " .method static instance void M(class [mscorlib]System.String) {"
        "  .custom instance void [System.Runtime]System.Runtime.CompilerServices"
        ".MethodImplAttribute::.ctor(int16) = (01 00 08 00 00 00) ret } }"
    )

    def facts(self):
        facts = inspect(self.assembly)
        method = named(facts["methods"], "M")
        flags = [named(facts["classes"], name)["flags"] for name in "IV"]
        return flags, method["signature"][:8], method["implFlags"], len(facts["attributes"])

    def test_loose_text_is_corrected(self):
        self.assemble(HEAD + self.LOOSE)
        self.assertEqual(self.facts(), ([0xA0, 0x2100], "0001010E", 8, 0))

    def test_exact_text_is_not(self):
        self.assemble("//# ilk 1\n" + HEAD + self.LOOSE.replace(" System.V", " [mscorlib]System.V"))
        self.assertEqual(self.facts(), ([0x20, 0], "20010112", 0, 2))

    def test_instance_is_implied_by_newobj_and_callvirt(self):
        self.assemble_main(
            "ldc.i4.s 120 ldc.i4.4 newobj void System.String::.ctor(char, int32)"
            " callvirt int32 System.String::get_Length() ret"
        )
        dotnet(self.assembly, status=4)

    def test_implementation_flags_are_names_too(self):
        self.assemble_main(
            ".locals init (int32 il, native int native) ldc.i4.6 stloc il br managed"
            " ldloc native box native int pop managed: ldloc il ret"
        )
        dotnet(self.assembly, status=6)

    def test_typelist_orders_the_classes(self):
        self.assemble(HEAD + ".typelist { B A } .class A {} .class B {}")
        self.assertEqual(inspect(self.assembly)["types"], ["|<Module>", "|B", "|A"])


class NativeCallers(TextTestCase):
    TEXT = (
        ".vtfixup [2] int32 fromunmanaged at Slots .data Slots = int32(0)[2]"
        " .data Pointer = &(Slots) .field public static int32 pointer at Pointer"
        " .data tls PerThread = int32(77) .field public static int32 perThread at PerThread"
        " .method public static void First() { .vtentry 1:2 .export [3] as Renamed ret }"
        " .method public static void Second() { .export [1] ret }"
    )

    def read(self, address, layout):
        """Unpacks the bytes at an RVA of the image."""
        image = self.assembly.read_bytes()
        (count,) = struct.unpack_from("<H", image, 0x86)
        (optional_size,) = struct.unpack_from("<H", image, 0x94)
        for index in range(count):
            size, start, _, offset = struct.unpack_from(
                "<4I", image, 0xA0 + optional_size + 40 * index
            )
            if start <= address < start + size:
                return struct.unpack_from("<" + layout, image, offset + address - start)
        raise AssertionError(f"no section holds {address:x}")

    def exports(self, header, jump):
        """For each name, its ordinal and the token in the slot that its function jumps through."""
        directory = header["ExportTableDirectory"]["RelativeVirtualAddress"]
        base, _, count, functions, names, ordinals = self.read(directory + 16, "6I")
        found = {}
        for name, index in zip(self.read(names, f"{count}I"), self.read(ordinals, f"{count}H")):
            _, slot = self.read(self.read(functions + 4 * index, "I")[0], jump)
            (token,) = self.read(slot - header["ImageBase"], "I")
            found[self.read(name, "8s")[0].split(b"\0")[0].decode()] = (base + index, token)
        return found

    def test_exports_lead_to_their_methods(self):
        wide = "//# machine 0x8664 64\n" + self.TEXT.replace(
            "] int32 from", "] int64 from"
        ).replace("[2] .", "[4] .")
        for text, jump, flags in ((self.TEXT, "HI", 2), (wide, "HQ", 0)):
            self.assemble(HEAD + text)
            facts = inspect(self.assembly)
            self.assertEqual(facts["flags"], flags)
            expected = {"Renamed": (3, 0x06000001), "Second": (1, 0x06000002)}
            self.assertEqual(self.exports(facts["header"], jump), expected)

    def test_addresses_and_thread_data(self):
        self.assemble(HEAD + self.TEXT)
        facts = inspect(self.assembly)
        base, header = facts["header"]["ImageBase"], facts["header"]
        pointer = named(facts["fields"], "pointer")["address"]
        self.assertEqual(self.read(self.read(pointer, "I")[0] - base, "2I"), (0, 0x06000001))
        relocations = header["BaseRelocationTableDirectory"]["RelativeVirtualAddress"]
        page, _, entry = self.read(relocations, "IIH")
        self.assertEqual((page + (entry & 0xFFF), entry >> 12), (pointer, 3))
        start, end = self.read(
            header["ThreadLocalStorageTableDirectory"]["RelativeVirtualAddress"], "2I"
        )
        self.assertEqual((self.read(start - base, "I"), end - start), ((77,), 4))

    def test_exports_survive_a_round_trip(self):
        self.assemble(HEAD + self.TEXT)
        before = self.exports(inspect(self.assembly)["header"], "HI")
        self.assembly = round_trip(self.assembly, self.folder / "again")
        self.assertEqual(self.exports(inspect(self.assembly)["header"], "HI"), before)
        self.assertIn(".data tls ", ilk("dis", self.assembly).stdout)

    def test_wrong_slots(self):
        cases = {
            (".vtentry 1:2", ".vtentry 1:3"): "no `.vtfixup` has the slot 1 : 3",
            ("[3] as", "[1] as"): "another export has the ordinal 1",
            ("&(Slots)", "&(Gone)"): "no `.data` with the label `Gone`",
        }
        for (old, new), message in cases.items():
            self.assertIn(
                message, self.assemble(HEAD + self.replaced(self.TEXT, old, new), status=1)
            )


class PseudoAttributes(TextTestCase):
    """test_microsoft_tools compares the metadata with that of Microsoft's assembler."""

    INTEROP = ".custom instance void [System.Runtime]System.Runtime.InteropServices."
    PROGRAM = f""".assembly extern System.Runtime {{}} .assembly Test {{}}
        .class sealed S extends [System.Runtime]System.ValueType {{
          {INTEROP}StructLayoutAttribute::.ctor(int16) = {{ int16(0) field int32 Pack = int32(1) }}
          .field uint8 a .field int64 b }}
        .method static int32 wide(string text) {{
          {INTEROP}DllImportAttribute::.ctor(string) =
            {{ string('libc') field string EntryPoint = string('strlen') }}
          .param [1] {INTEROP}MarshalAsAttribute::.ctor(int16) = {{ int16(21) }} }}
        .method static int32 Main() {{ .entrypoint
          sizeof S ldstr "abc" call int32 wide(string) add ret }}"""

    def test_they_act_at_run_time(self):
        self.assertEqual(self.assemble(self.PROGRAM), "")
        # In UTF-16 the second byte is zero, which ends the string.
        dotnet(self.assembly, status=9 + 1)

    def test_they_stay_attributes_in_exact_text(self):
        self.assemble(f"//# ilk 1\n{self.PROGRAM}")
        self.assertEqual(len(inspect(self.assembly)["attributes"]), 3)
        self.assertNotRegex(ilk("dis", self.assembly).stdout, r"\.pack|pinvokeimpl|marshal\(")

    def test_bad_arguments_get_a_warning(self):
        for old, new, name in [
            ("int32(1)", "int32(3)", "StructLayout"),
            ("int32 Pack", "int32 Pakc", "StructLayout"),
            ("'libc'", "''", "DllImport"),
            ("{ int16(21) }", "{ int16(23) }", "MarshalAs"),
            ("{ int16(21) }", "(01 00 15)", "MarshalAs"),
        ]:
            said = self.assemble(self.replaced(self.PROGRAM, old, new))
            self.assertIn(f"warning: the arguments of this {name}Attribute are not valid", said)
            self.assertEqual(len(inspect(self.assembly)["attributes"]), 1)


class DataAlignment(TextTestCase):
    VALUE_TYPE = ".class sealed explicit {} extends System.ValueType {{ .pack {} .size {} }}"

    def addresses(self):
        fields = inspect(self.assembly)["fields"]
        return [field["address"] - fields[0]["address"] for field in fields]

    def test_each_item_is_aligned_to_its_field(self):
        types = {"int8": 1, "int16": 2, "int64 modopt(P1)": 8, "valuetype P1": 3, "float32": 4}
        types |= {"valuetype P32": 32, "bool": 1, "native int": 8}
        text = self.VALUE_TYPE.format("P1", 1, 3) + self.VALUE_TYPE.format("P32", 32, 32)
        for number, (kind, size) in enumerate(types.items()):
            text += f".field static {kind} f{number} at D{number} .data D{number} = int8[{size}]\n"
        self.assemble(HEAD + text)
        self.assertEqual(self.addresses(), [0, 2, 8, 16, 20, 32, 64, 72])
        run(ILASM, "-dll", "-quiet", self.text)
        self.assertEqual(self.addresses(), [0, 1, 3, 11, 14, 18, 50, 51])

    def test_no_padding_comes_within_a_field(self):
        fields = ".field static valuetype P a at A .field static int32 b at B"
        data = ".data A = int8(1) .data B = int32(2)"
        self.assemble(f"{HEAD} {self.VALUE_TYPE.format('P', 1, 5)} {fields} {data}")
        self.assertEqual(self.addresses(), [0, 1])
