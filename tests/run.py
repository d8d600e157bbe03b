"""Runs the Python tests: all of them, or the modules, classes and methods that are named.

Each module runs in one of as many processes as there are cores, and reports when it is done.
"""

import io
import os
import sys
import tempfile
import unittest
from concurrent.futures import ProcessPoolExecutor, as_completed
from pathlib import Path

# These start first, so that no core is idle at the end.
SLOWEST = {"test_msbuild", "test_trace", "test_round_trip", "test_round_trip_installed"}


def distinct_tests(outcomes):
    """The tests behind a list of outcomes, where each subtest has an entry of its own."""
    return {getattr(test, "test_case", test) for test, _ in outcomes}


def run_one(name):
    """The report, how many passed, failed and were skipped, and why they were skipped."""
    report = io.StringIO()
    suite = unittest.defaultTestLoader.loadTestsFromName(name)
    result = unittest.TextTestRunner(stream=report, verbosity=2).run(suite)
    failed = distinct_tests(result.failures + result.errors)
    skipped = distinct_tests(result.skipped) - failed
    # A class whose set-up fails or skips has an outcome, but is not among the tests that ran.
    not_passed = [test for test in failed | skipped if isinstance(test, unittest.TestCase)]
    counts = (result.testsRun - len(not_passed), len(failed), len(skipped))
    return report.getvalue(), counts, {reason for _, reason in result.skipped}


def main(names):
    names = names or sorted(path.stem for path in Path(__file__).parent.glob("test_*.py"))
    names.sort(key=lambda name: name not in SLOWEST)
    totals, reasons = (0, 0, 0), set()
    with ProcessPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for done in as_completed([pool.submit(run_one, name) for name in names]):
            report, counts, its_reasons = done.result()
            print(report, flush=True)
            totals = tuple(map(sum, zip(totals, counts)))
            reasons |= its_reasons
    for reason in sorted(reasons):
        print(f"Skipped in whole or in part: {reason}")
    passed, failed, skipped = totals
    print(f"{passed} passed, {failed} failed, {skipped} skipped")
    return 0 if passed + skipped and not failed else 1


if __name__ == "__main__":
    # The processes of a pool end without their exit handlers, which would have tidied up.
    with tempfile.TemporaryDirectory(prefix="ilk-", ignore_cleanup_errors=True) as scratch:
        os.environ["TMPDIR"] = tempfile.tempdir = scratch
        sys.exit(main(sys.argv[1:]))
