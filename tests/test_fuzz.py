"""Each fuzz target, on its quick seeds, on what it once found, and on fixed changes of those.

The long runs are the sweep `fuzz`.
"""

import unittest

from fuzz_seeds import FINDINGS, TARGETS, Seeds
from support import ILK, TestCase, run

REPLAY = ILK.with_name("ilk-replay")

# How many changed inputs each target gets: what takes it about half a second under ASan.
CHANGES = {
    "image": 300,
    "pdb": 300,
    "windows-pdb": 200,
    "text": 300,
    "round-trip": 200,
    "layout": 400,
    "precompiled": 300,
    "check": 200,
    "patch": 100,
    "find": 300,
    "expression": 2000,
    "dap": 200,
}


@unittest.skipUnless(REPLAY.exists(), "ilk-replay needs a build with ILK_SANITIZE, or a Debug one")
class Replay(TestCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.seeds = Seeds(cls.shared)
        cls.seeds.add_quick()

    def replay(self, target, files, *flags, **options):
        fixtures = f"--fixtures={self.seeds.fixtures}"
        return run(REPLAY, f"--target={target}", fixtures, *flags, *files, **options).stderr

    def inputs(self, target):
        return [*sorted(self.seeds.of(target).iterdir()), *sorted(FINDINGS.glob(f"{target}/*"))]

    def test_seeds_and_earlier_findings_in_every_variant(self):
        for target in TARGETS:
            with self.subTest(target):
                inputs = self.inputs(target)
                said = self.replay(target, inputs, "--every-variant")
                self.assertIn(f"\n{len(inputs)} inputs gave no finding", said)

    def test_changes_of_them(self):
        for target in TARGETS:
            with self.subTest(target):
                inputs = self.inputs(target)
                said = self.replay(target, inputs, f"--changes={CHANGES[target]}")
                self.assertIn(f"\n{len(inputs) + CHANGES[target]} inputs gave no finding", said)
