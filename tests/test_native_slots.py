"""`dis` on images with very many exports, and with tables of slots that overlap."""

import re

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
