"""Runs the sweeps that are named, or all of them."""

import sys
import tempfile
from pathlib import Path

from sweeps import compiler, ilasm, installed, packages

SWEEPS = {
    "installed": installed.sweep,
    "packages": packages.sweep,
    "compiler": compiler.sweep,
    "ilasm": ilasm.sweep,
}


def main(names):
    if not set(names) <= set(SWEEPS):
        print(f"The sweeps are: {', '.join(SWEEPS)}", file=sys.stderr)
        return 2
    failed = False
    for name in names or SWEEPS:
        print(f"== {name}: {SWEEPS[name].__doc__}", flush=True)
        with tempfile.TemporaryDirectory(prefix="ilk-sweep-") as work:
            failures = SWEEPS[name](Path(work).resolve())
        print(*failures, f"{name}: {'FAILED' if failures else 'passed'}", sep="\n", flush=True)
        failed |= bool(failures)
    return int(failed)


sys.exit(main(sys.argv[1:]))
