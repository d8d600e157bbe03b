"""Runs the Python tests: all of them, or the modules, classes and methods that are named."""

import sys
import unittest
from pathlib import Path


def distinct_tests(outcomes):
    """The tests behind a list of outcomes, where each subtest has an entry of its own."""
    return {getattr(test, "test_case", test) for test, _ in outcomes}


def main(names):
    loader = unittest.defaultTestLoader
    suite = loader.loadTestsFromNames(names) if names else loader.discover(Path(__file__).parent)
    result = unittest.TextTestRunner(stream=sys.stdout, verbosity=2).run(suite)
    failed = distinct_tests(result.failures + result.errors)
    skipped = distinct_tests(result.skipped) - failed
    # A class whose set-up fails or skips has an outcome, but is not among the tests that ran.
    not_passed = [test for test in failed | skipped if isinstance(test, unittest.TestCase)]
    for reason in sorted({reason for _, reason in result.skipped}):
        print(f"Skipped in whole or in part: {reason}")
    passed = result.testsRun - len(not_passed)
    print(f"{passed} passed, {len(failed)} failed, {len(skipped)} skipped")
    return 0 if result.wasSuccessful() and result.testsRun else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
