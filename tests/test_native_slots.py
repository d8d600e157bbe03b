"""`dis` on images with very many exports or invalid ones, and with tables of slots that overlap."""

import re
import struct

from support import TestCase, ilk

HEADER = ".assembly Test {}\n"


class Slots(TestCase):
    def text_of(self, text):
        ilk("asm", "-", "-o", self.folder / "Test.dll", input=HEADER + text)
        return ilk("dis", self.folder / "Test.dll").stdout

    def test_each_of_many_exports_stands_in_its_own_method(self):
        numbers = range(1, 2001)
        methods = [f".method public static void M{n}() {{ .export [{n}] ret }}\n" for n in numbers]
        text = self.text_of("".join(methods))
        found = re.findall(r"void +M(\d+)\(\)[^}]*\.export \[(\d+)\] as M(\d+)", text)
        self.assertEqual(found, [(str(n),) * 3 for n in numbers])

    def test_tables_that_overlap_are_searched_only_up_to_the_size_of_the_image(self):
        tables = ".vtfixup [65535] int32 at Slots\n" * 3000 + ".data Slots = int32(0)[65535]\n"
        text = self.text_of(tables + ".method public static void M() { .vtentry 1:7 ret }")
        self.assertEqual(text.count(".vtfixup [65535]"), 3000)
        self.assertRegex(text, r"\.vtentry [12] : 7\n")

    def test_exports_that_the_text_cannot_say_are_dropped_with_a_note(self):
        methods = [f".method static void M{n}() {{ .export [{n}] as N{n} ret }}\n" for n in (7, 8)]
        self.text_of("".join(methods))
        image = self.folder / "Test.dll"
        clean = image.read_bytes()
        changes = {
            "the same ordinal": (b"\0\0\1\0Test.dll\0N7", b"\0\0\0\0Test.dll\0N7", 1),
            "no name": (b"N7\0N8\0", b"N7\0\08\0", 1),
            "too large": (struct.pack("<3I", 7, 2, 2), struct.pack("<3I", 65535, 2, 2), 1),
            "another machine": (b"PE\0\0\x4c\x01", b"PE\0\0\xc4\x01", 0),
        }
        for name, (old, new, kept) in changes.items():
            with self.subTest(name):
                image.write_bytes(clean.replace(old, new))
                result = ilk("dis", image)
                self.assertIn(f"{2 - kept} exports are invalid", result.stderr)
                self.assertEqual(result.stdout.count(".export "), kept)
                ilk("asm", "-", "-o", self.folder / "Again.dll", input=result.stdout)
