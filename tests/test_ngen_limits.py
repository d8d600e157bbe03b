"""ReadyToRun images and single-file apps whose tables are made to take any time or memory."""

import json
import struct

from bundles import Stored, bundle, deflated
from precompiling import precompile, section_of
from support import TestCase, ilk

IMPORTS, FUNCTIONS, COMPONENT_INLINING, COMPONENTS, INLINING = 101, 102, 114, 115, 119
COMPONENT_MODULE = 2
LONG_NAME = "N" * 20000
TEXT = f""".assembly extern System.Runtime {{}}
.assembly Library {{}}
.class public Tools {{
  .method public static int32 One() {{ ldc.i4.1 ret }}
  .method public static int32 {LONG_NAME}() {{ ldc.i4.2 ret }}
}}
"""


def append(data, payload):
    """Makes the image's last section longer, and returns the address of what was added."""
    (pe,) = struct.unpack_from("<I", data, 0x3C)
    sections, optional = struct.unpack_from("<H12xH", data, pe + 6)
    row = pe + 24 + optional + 40 * (sections - 1) + 8
    _, rva, _, offset = struct.unpack_from("<IIII", data, row)
    address = rva + len(data) - offset
    data += payload
    struct.pack_into("<III", data, row, len(data) - offset, rva, len(data) - offset)
    return address


def replace_section(data, number, payload):
    row, _ = section_of(data, number)
    struct.pack_into("<II", data, row + 4, append(data, payload), len(payload))


def inlining_table(count):
    """One entry, which has the first method inlined again and again into the second."""
    numbers = [count + 2, 1 << 2, COMPONENT_MODULE, 2 << 1]
    entry = b"".join(struct.pack("<BI", 0x0F, number) for number in numbers) + bytes(count - 1)
    return bytes([0, 2, 4, 0, 2]) + entry


class Limits(TestCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.library = cls.shared / "Library.dll"
        ilk("asm", "-", "-o", cls.library, input=TEXT)
        cls.composite = cls.shared / "out" / "Library.r2r.dll"
        precompile(cls.library, cls.composite, "--composite", "-O")

    def setUp(self):
        super().setUp()
        self.data = bytearray(self.composite.read_bytes())

    def display(self, data, *flags, status=1):
        (self.folder / "Image").write_bytes(data)
        arguments = [self.folder / "Image", "-r", self.library, *flags]
        return ilk("ngen", "display", *arguments, status=status, merge=True).stdout

    def test_a_long_name_is_cut(self):
        methods = json.loads(self.display(self.data, "--json", status=0))["methods"]
        expected = ["Tools.One()", f"Tools.{LONG_NAME[:16384]}...()"]
        self.assertEqual([each["name"] for each in methods], expected)

    def test_a_long_name_that_recurs_is_cut_short_in_the_end(self):
        append(self.data, bytes(40_000))
        replace_section(self.data, INLINING, inlining_table(2000))
        (inlined,) = json.loads(self.display(self.data, "--json", status=0))["inlined"]
        sizes = [each["name"].count("N") for each in inlined["into"]]
        self.assertEqual((len(sizes), sizes[0], sizes[-1]), (2000, 16384, 512))

    def test_more_inlining_than_the_image_has_room_for(self):
        replace_section(self.data, INLINING, inlining_table(2000))
        self.assertIn("inlining table is damaged", self.display(self.data))

    def test_too_many_sections(self):
        struct.pack_into("<I", self.data, self.data.index(b"RTR\0") + 12, 257)
        self.assertIn("counts more sections than it has, or than 256", self.display(self.data))

    def test_too_many_groups_of_imports(self):
        replace_section(self.data, IMPORTS, bytes(20 * 256))
        self.display(self.data, status=0)
        replace_section(self.data, IMPORTS, bytes(20 * 257))
        self.assertIn("table of imports is damaged", self.display(self.data))

    def test_too_many_components(self):
        replace_section(self.data, COMPONENTS, bytes(16 * 4097))
        self.assertIn("may have at most 4096 components", self.display(self.data))

    def test_components_that_share_a_table(self):
        first = self.data[section_of(self.data, COMPONENTS)[1]]
        table = append(self.data, bytes(10000))
        header = append(self.data, struct.pack("<5I", 0, 1, COMPONENT_INLINING, table, 10000))
        another = struct.pack("<4I", 0, 0, header, 20)
        replace_section(self.data, COMPONENTS, first + another)
        self.display(self.data, status=0)
        replace_section(self.data, COMPONENTS, first + another * 10)
        self.assertIn("table of components is damaged", self.display(self.data))

    def test_methods_that_share_their_code(self):
        start = section_of(self.data, FUNCTIONS)[1].start
        self.data[start + 12:start + 16] = self.data[start:start + 4]
        self.assertIn("table of runtime functions is damaged", self.display(self.data))

    def test_bundled_files_that_share_their_bytes(self):
        file = deflated(self.library.read_bytes())
        self.assertRegex(self.display(bundle({"A.dll": file}), status=0), r"IL +A\.dll")
        said = self.display(bundle({"A.dll": file, "B.dll": file}))
        self.assertIn("the manifest of its bundled files is damaged", said)

    def test_a_bundled_file_that_would_fill_the_memory(self):
        app = bundle({"A.dll": Stored(bytes(600_000), 2**29 + 1, True)})
        said = self.display(app, "--bundled", "A")
        self.assertIn("A.dll would take more than 512 MB once it is decompressed", said)
