"""Usage: census.py RECORD [FOLDER]

Fails unless RECORD, which run.py writes, has every test in FOLDER, which is by default this one.
"""

import sys
import unittest
from pathlib import Path

from run import tests_in


def main(record, folder=Path(__file__).parent):
    # A module that cannot be loaded yields a test of its own, which no record has.
    found = unittest.TestLoader().discover(str(folder), "test_*.py")
    every_test = {test.id() for test in tests_in(found)}
    missing = sorted(every_test - set(Path(record).read_text().splitlines()))
    for test in missing:
        print(f"No pass ran all of {test}")
    print(f"{len(every_test) - len(missing)} of {len(every_test)} tests ran in some pass")
    return 0 if every_test and not missing else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
