"""The judge of a round trip and the census of tests can both fail."""

import os
import re
import sys

from inspection import small_program
from support import ROOT, TestCase, round_trip, run
from sweeps.judge import differences

SAMPLE_TESTS = """
import os, unittest

class Sample(unittest.TestCase):
    def test_always(self):
        pass

    @unittest.skipUnless(os.environ.get("PASS") == "second", "later")
    def test_later(self):
        pass

    def test_in_part(self):
        with self.subTest():
            if os.environ.get("PASS") != "third":
                self.skipTest("later still")
"""


class Judge(TestCase):
    def test_finds_what_a_text_has_lost(self):
        losses = {
            "attribute": r"\.custom [^=]*CompilationRelaxationsAttribute[^=]*= \([^)]*\)",
            "mvid": r"//# mvid .*",
            "pdb-lines": r"\.line \d+,.*",
            "code": r"\bnop\b",
        }
        before, after = self.folder / "before", self.folder / "after"
        for kind, pattern in {"nothing": "^$", **losses}.items():
            round_trip(small_program(), before / kind)
            round_trip(small_program(), after / kind, edit=lambda text: re.sub(pattern, "", text))
        found = {(each.assembly.parent.name, each.kind) for each in differences(before, after)}
        self.assertLessEqual({(kind, kind) for kind in losses}, found)
        self.assertNotIn("nothing", dict(found))


class Census(TestCase):
    def never_run_after(self, name):
        record = self.folder / "record"
        changes = {"PASS": name, "TEST_RECORD": str(record), "PYTHONPATH": str(self.folder)}
        run(sys.executable, ROOT / "tests" / "run.py", "test_sample", env=os.environ | changes)
        census = run(sys.executable, ROOT / "tests" / "census.py", record, self.folder, status=None)
        missing = re.findall(r"No pass ran all of \S+\.(\w+)", census.stdout)
        self.assertEqual(census.returncode, int(bool(missing)), census.stderr)
        return missing

    def test_fails_until_every_test_has_run_whole(self):
        (self.folder / "test_sample.py").write_text(SAMPLE_TESTS)
        self.assertEqual(self.never_run_after("first"), ["test_in_part", "test_later"])
        self.assertEqual(self.never_run_after("second"), ["test_in_part"])
        self.assertEqual(self.never_run_after("third"), [])
