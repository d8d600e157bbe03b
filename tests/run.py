"""Runs the tests: all of them, or the modules, classes and methods that are named.

Each module runs in one of as many processes as there are cores, and reports when it is done. If
TEST_RECORD names a file, the tests that passed with no part skipped are added to it, for census.py.
"""

import io
import os
import sys
import tempfile
import unittest
from concurrent.futures import ProcessPoolExecutor, as_completed
from pathlib import Path
from typing import NamedTuple

from left_out import why_left_out

# These start first, so that no core is idle at the end.
SLOWEST = {"test_msbuild", "test_trace", "test_round_trip", "test_round_trip_installed"}


class Outcome(NamedTuple):
    report: str
    passed: list  # The ids of the tests.
    failed: int
    skipped: int
    reasons: set  # Why tests were skipped.


class Result(unittest.TextTestResult):
    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.successes = []

    def addSuccess(self, test):
        super().addSuccess(test)
        self.successes.append(test)


def distinct_tests(outcomes):
    """The tests behind a list of outcomes, where each subtest has an entry of its own."""
    return {getattr(test, "test_case", test) for test, _ in outcomes}


def tests_in(suite):
    for each in suite:
        yield from tests_in(each) if isinstance(each, unittest.TestSuite) else [each]


def run_one(name):
    report = io.StringIO()
    loaded = tests_in(unittest.defaultTestLoader.loadTestsFromName(name))
    suite = unittest.TestSuite(test for test in loaded if not why_left_out(test.id()))
    runner = unittest.TextTestRunner(stream=report, verbosity=2, resultclass=Result)
    result = runner.run(suite)
    failed = distinct_tests(result.failures + result.errors) | set(result.unexpectedSuccesses)
    skipped = distinct_tests(result.skipped) - failed
    passed = [test.id() for test in result.successes if test not in skipped]
    reasons = {reason for _, reason in result.skipped}
    return Outcome(report.getvalue(), passed, len(failed), len(skipped), reasons)


def modules_in(folder):
    return sorted(path.stem for path in folder.glob("test_*.py"))


def run_all(names):
    outcomes = []
    with ProcessPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for done in as_completed([pool.submit(run_one, name) for name in names]):
            outcomes.append(done.result())
            print(outcomes[-1].report, flush=True)
    return outcomes


def main(names):
    names = names or modules_in(Path(__file__).parent)
    outcomes = run_all(sorted(names, key=lambda name: name not in SLOWEST))
    passed = [test for outcome in outcomes for test in outcome.passed]
    failed = sum(outcome.failed for outcome in outcomes)
    skipped = sum(outcome.skipped for outcome in outcomes)
    if "TEST_RECORD" in os.environ:
        with open(os.environ["TEST_RECORD"], "a") as record:
            record.writelines(f"{test}\n" for test in passed)
    for reason in sorted({reason for outcome in outcomes for reason in outcome.reasons}):
        print(f"Skipped in whole or in part: {reason}")
    print(f"{len(passed)} passed, {failed} failed, {skipped} skipped")
    return 0 if (passed or skipped) and not failed else 1


if __name__ == "__main__":
    # The processes of a pool end without their exit handlers, which would have tidied up.
    with tempfile.TemporaryDirectory(prefix="ilk-", ignore_cleanup_errors=True) as scratch:
        os.environ["TMPDIR"] = tempfile.tempdir = scratch
        sys.exit(main(sys.argv[1:]))
