"""With the layout in place, an edit changes what it says and moves as little else as it can.

Each kind of edit is made at a place that a seeded generator picks. LAYOUT_SEEDS asks for more.
"""

import os
import random
import re
import shutil
from typing import Callable, NamedTuple

from compiled_programs import Build
from support import TestCase, disassemble, ilk
from sweeps.judge import differences, tokens_of
from sweeps.trees import in_parallel

SEEDS = range(int(os.environ.get("LAYOUT_SEEDS", 2)))
DEFINITIONS = {0x02, 0x04, 0x06, 0x08, 0x14, 0x17}
FEW_BYTES = 200


class Edit(NamedTuple):
    pattern: str
    replacement: str | Callable
    kinds: str
    """The kinds of fact in which the judge must find one difference each."""
    is_constant: bool = False


def other_digit(match):
    return match[1] + ("1" if match[2] != "1" else "2")


CLASS = r"^\.class (?!extern)"
EDITS = {
    "short constant": Edit(r"(ldc\.i4\.s +-?[1-9])(\d)$", other_digit, "code", True),
    "tiny constant": Edit(r"(ldc\.i4\.)([0-8])$", other_digit, "code", True),
    "field constant": Edit(r"(literal .* = int32\(0x0000)(0)", other_digit, "field"),
    "field data": Edit(
        r"(^\.data cil \w+ = bytearray \(\s+\w)(\w)", other_digit, "field-data", True
    ),
    "string": Edit(r'(ldstr +")', r"\1edited ", "code"),
    "called method": Edit(r"(  call .*\]System\.[\w.]+::)(?=\w)", r"\1Edited", "code"),
    "generic argument": Edit(r"(  call .*\].*::\w+<)(int32|string)\b", r"\1uint16", "code"),
    "type of a local": Edit(r"(\.locals init \((?:\[0\] )?)int32 ", r"\1int16[,,] ", "locals"),
    "stack size": Edit(r"(\.maxstack +)\d+", r"\g<1>99", "maxstack"),
    "method flags": Edit(r"\) cil managed$", r") cil managed noinlining", "method"),
    "removed attribute": Edit(r"^ +\.custom .*CompilerGeneratedAttribute::.*\n", "", "attribute"),
    "attribute's value": Edit(
        r"(\.custom .*::\.ctor\([^)]*int32[^)]*\) = \( 01 00 \w)(\w)", other_digit, "attribute"
    ),
    "added field": Edit(r"^(?=\} // end of class)", ".field static int8 Added\n", "field"),
    "added method": Edit(
        r"^(?=\} // end of class)", ".method static void Added() runtime {}\n", "method"
    ),
    "added type": Edit(f"(?={CLASS})", ".class interface abstract Added {}\n", "type"),
    "added assembly": Edit(
        r"^(?=\.assembly extern)", ".assembly extern Added { .ver 1:0:0:0 }\n", "reference"
    ),
    "added resource": Edit(
        r"^(?=\.module (?!extern))", '.mresource Added {\n//# content "new"\n}\n', "resource"
    ),
    "version": Edit(r"(\.hash algorithm .*\n +\.ver )\d+", r"\g<1>77", "manifest"),
    "subsystem": Edit(r"^\.subsystem 0x0003", ".subsystem 0x0002", "header-layout"),
    "line": Edit(r"(\.line \d{1,4},)\d+", r"\g<1>99999", "pdb-lines"),
}


def apply(edit, text, chance):
    """None if the text has no place for it."""
    places = list(re.finditer(edit.pattern, text, re.MULTILINE))
    if not places:
        return None
    place, new = chance.choice(places), edit.replacement
    changed = new(place) if callable(new) else place.expand(new)
    return text[:place.start()] + changed + text[place.end():]


def rows_of(tokens, table):
    return {token: name for token, name in tokens.items() if token >> 24 == table}


class Edits(TestCase):
    def assemble_edits(self, original):
        """Gives each edited assembly by its edit's name, with the original in `before`."""
        text = disassemble(original, self.folder)
        whole = text.read_text(encoding="utf-8")

        def assemble(case):
            name, seed = case
            edited = apply(EDITS[name], whole, random.Random(f"{name} {seed}"))
            if edited is None:
                return None
            place = f"{seed} {name}"
            (source := self.folder / f"{place}.il").write_text(edited, encoding="utf-8")
            for side in ("before", "after"):
                (self.folder / side / place).mkdir(parents=True)
            for each in original.parent.glob("App.[dp][ld][lb]"):
                shutil.copy(each, self.folder / "before" / place)
            ilk("asm", source, "-o", self.folder / "after" / place / "App.dll")
            return place, name

        return dict(filter(None, in_parallel(assemble, [(n, s) for n in EDITS for s in SEEDS])))

    def assert_tokens_hold(self, before, after):
        for table in {token >> 24 for token in before}:
            old, new = rows_of(before, table), rows_of(after, table)
            added = {token for token, name in new.items() if name not in set(old.values())}
            kept = {token: name for token, name in old.items() if name in set(new.values())}
            if table in DEFINITIONS:
                first_moved = min(added, default=max(old) + 1)
                kept = {token: name for token, name in kept.items() if token < first_moved}
            else:
                # A row in the place of one that has gone stands for nothing.
                self.assertLessEqual(
                    {token for token in added if token <= max(old)}, old.keys() - kept.keys()
                )
            self.assertEqual({token: new.get(token) for token in kept}, kept)

    def check_build(self, build):
        original = build.assembly()
        cases = self.assemble_edits(original)
        self.assertGreater(len(set(cases.values())), len(EDITS) * 0.8)
        found = differences(self.folder / "before", self.folder / "after", "token", every=True)
        results = [self.folder / "after" / place / "App.dll" for place in cases]
        before, *afters = tokens_of(original, *results)
        for (place, name), result, after in zip(cases.items(), results, afters):
            with self.subTest(place):
                own = [each for each in found if each.assembly.parent.name == place]
                kinds = sorted(each.kind for each in own if not each.kind.startswith("order"))
                self.assertEqual(
                    kinds, sorted(["mvid", *EDITS[name].kinds.split()]), "\n".join(map(str, own))
                )
                self.assert_tokens_hold(before, after)
                if EDITS[name].is_constant:
                    pairs = zip(original.read_bytes(), result.read_bytes(), strict=True)
                    self.assertLess(sum(old != new for old, new in pairs), FEW_BYTES)

    def test_a_type_at_the_end_moves_no_token(self):
        original = Build("C#", False, "portable").assembly()
        text = disassemble(original, self.folder)
        self.assertIn("//# nestedlast", text.read_text(encoding="utf-8"))
        with text.open("a") as end:
            end.write(".class Z { .field int8 F .method void M(int8 p) { ret } .class N {} }\n")
        ilk("asm", text, "-o", self.folder / "App.dll")
        before, after = tokens_of(original, self.folder / "App.dll")
        self.assertLess(before.items(), after.items())

    def test_csharp(self):
        self.check_build(Build("C#", False, "portable"))

    def test_optimised_csharp_without_a_pdb(self):
        self.check_build(Build("C#", True, None))

    def test_visual_basic(self):
        self.check_build(Build("VB", False, "portable"))

    def test_fsharp(self):
        self.check_build(Build("F#", True, "portable"))
