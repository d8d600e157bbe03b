"""The C programs in unit/, which test parts that no command shows directly."""

import re

from support import ILK, ROOT, TestCase, run


class Units(TestCase):
    def test_each_function_of_each_program_passes(self):
        sources = sorted((ROOT / "tests" / "unit").glob("*.c"))
        self.assertTrue(sources)
        for source in sources:
            with self.subTest(source.name):
                said = run(ILK.with_name(source.stem), merge=True).stdout
                # cmocka exits with 0 for a test that skips itself, or that `main` leaves out.
                defined = re.findall(r"^static void (\w+)\(void \*\*", source.read_text(), re.M)
                self.assertCountEqual(re.findall(r"\[ +OK \] (\w+)", said), defined)
