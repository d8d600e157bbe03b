"""A block runs exactly when a statement at its place would, as the real compilers have it."""

import itertools
import re

import support
from weaving import SOURCES, block, compile_text, graft, printed, weave

GAP = re.compile(r"(?<![\w.])( *)Gap\(\)(;?)")


def with_gaps(source, fill):
    """The text with each gap filled, by a number whose thousands are its line."""
    text, numbers = source.read_text(), itertools.count(1)

    def filled(gap):
        return fill(1000 * (text.count("\n", 0, gap.start()) + 1) + next(numbers), *gap.groups())

    return GAP.sub(filled, text)


class Places(support.TestCase):
    def assert_like_statements(self, name):
        source = SOURCES / name

        def as_block(number, indent, _):
            instructions = (f"ldc.i4 {number}", "call void Log::Gap(int32)")
            return "\n" + block(source.suffix, *instructions, indent=indent)

        statements = with_gaps(source, lambda number, indent, end: f"{indent}Gap({number}){end}")
        expected = printed(compile_text(self.folder / "real" / name, statements))
        self.assertGreater(len(expected), 100)
        woven = compile_text(self.folder / "woven" / name, with_gaps(source, as_block))
        _, optimised = graft(woven, self.folder / "woven" / name, self.folder)
        weave(woven)
        self.assertEqual(printed(woven), expected)
        self.assertEqual(printed(optimised), expected)

    def test_csharp(self):
        self.assert_like_statements("Gaps.cs")

    def test_visual_basic(self):
        self.assert_like_statements("Gaps.vb")

    def test_fsharp(self):
        self.assert_like_statements("Gaps.fs")
